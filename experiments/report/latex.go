package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Latin Modern is a vector font. Without it, so is the default one in its own encoding.
const latexPreamble = `\documentclass{article}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}
\begin{document}`

// latexRowsPerPage is where a long table is split.
const latexRowsPerPage = 45

func latex(sections []section) string {
	lines := []string{latexPreamble}
	addRemarks := func(remarks ...string) {
		for _, remark := range remarks {
			lines = append(lines, `{\small `+escapeLatex(remark)+`\par}`)
		}
	}
	addSheet := func(t sheet, ranges bool) {
		lines = append(lines, "", `\subsubsection*{`+escapeLatex(t.Caption)+`}`)
		for rows := range slices.Chunk(t.Rows, latexRowsPerPage) {
			lines = append(lines, `\fit{`+sheet{Header: t.Header, Rows: rows}.tabular(ranges)+`}\par\medskip`)
		}
		addRemarks(t.Remarks...)
	}
	for _, s := range sections {
		lines = append(lines, "", `\section*{`+escapeLatex(s.Title)+`}`, escapeLatex(s.Preface))
		addSheet(s.Headline, false)
		if s.Lead != nil {
			file := figureFolder + "/" + s.Lead.Stem + ".pdf"
			lines = append(lines, `\IfFileExists{`+file+`}{\medskip\fit{\includegraphics{`+file+`}}\par\medskip}{}`)
		}
		addRemarks(s.Notes...)
		for _, t := range s.Details {
			addSheet(t, true)
		}
	}
	return strings.Join(append(lines, `\end{document}`, ""), "\n")
}

// tabular needs only booktabs. A column of numbers is two of LaTeX, so that their powers of ten line up.
func (t sheet) tabular(ranges bool) string {
	var columns strings.Builder
	var headings, asides []string
	for k, heading := range t.Header {
		form, span := "l", "%s"
		if t.Rows[0][k].Number {
			form, span = "r@{}l", `\multicolumn{2}{l}{%s}`
		}
		columns.WriteString(form)
		headings = append(headings, fmt.Sprintf(span, escapeLatex(heading.Text)))
		asides = append(asides, fmt.Sprintf(span, `{\footnotesize `+escapeLatex(heading.Aside)+`}`))
	}
	line := func(entries []string) string { return strings.Join(entries, " & ") + ` \\` }
	lines := []string{`\begin{tabular}{` + columns.String() + `}`, `\toprule`, line(headings)}
	if slices.ContainsFunc(t.Header, func(e entry) bool { return e.Aside != "" }) {
		lines = append(lines, line(asides))
	}
	lines = append(lines, `\midrule`)
	for _, entries := range t.Rows {
		var texts []string
		for _, e := range entries {
			texts = append(texts, e.latex(ranges))
		}
		lines = append(lines, line(texts))
	}
	return strings.Join(append(lines, `\bottomrule`, `\end{tabular}%`, ""), "\n")
}

var (
	latexNumber = regexp.MustCompile(`^(\d+)(\.\d+)?(?:e(-?\d+))?$`)
	latexPower  = regexp.MustCompile(`(\d)e(-?\d+)`)
)

// latex splits a number at its point.
func (e entry) latex(ranges bool) string {
	if !e.Number {
		return escapeLatex(e.Text)
	}
	whole, rest := "", escapeLatex(e.Text)
	if parts := latexNumber.FindStringSubmatch(e.Text); parts != nil {
		whole, rest = "$"+parts[1]+"$", "${"+parts[2]+"}$"
		if parts[3] != "" {
			rest = "$" + parts[2] + `\times10^{` + parts[3] + "}$"
		}
	}
	if e.Best {
		whole, rest = `{\boldmath`+whole+`}`, `{\boldmath`+rest+`}`
	}
	aside := escapeLatex(e.Aside)
	if ranges {
		aside = spaced(latexPower.ReplaceAllString(escapeLatex(e.Range), `$1$$\times10^{$2}$$`), aside)
	}
	if aside != "" {
		rest += ` {\scriptsize ` + aside + `}`
	}
	return whole + "&" + rest
}

var latexSigns = func() map[rune]string {
	signs := map[rune]string{
		'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`,
		'[': `{[}`, '*': `{*}`, '`': `\textasciigrave{}`, '–': `\textendash{}`, '—': `\textemdash{}`, '…': `\dots{}`, '’': `'`,
		'†': `$\dagger$`, '×': `$\times$`, '−': `$-$`, '·': `$\cdot$`, '±': `$\pm$`, '≤': `$\le$`, '≥': `$\ge$`, '≈': `$\approx$`,
		'→': `$\to$`, '∞': `$\infty$`, '∫': `$\int$`, '∇': `$\nabla$`, '∂': `$\partial$`, '‖': `$\|$`, '⁻': `$^{-}$`,
		'Δ': `$\Delta$`, 'Ω': `$\Omega$`, 'ß': `\ss{}`, 'ø': `\o{}`,
	}
	for _, r := range `&%$#_{}` {
		signs[r] = `\` + string(r)
	}
	greek := "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau upsilon varphi chi psi omega"
	for i, name := range strings.Fields(greek) {
		signs['α'+rune(i)] = `$\` + name + `$`
	}
	for i, raised := range []rune("⁰¹²³⁴⁵⁶⁷⁸⁹") {
		signs[raised] = fmt.Sprintf("$^%d$", i)
		signs['₀'+rune(i)] = fmt.Sprintf("$_%d$", i)
	}
	return signs
}()

// escapeLatex makes any text compile under pdflatex; a letter that it cannot set becomes its code.
func escapeLatex(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(oneLine(text)) {
		switch sign, special := latexSigns[r]; {
		case special:
			out.WriteString(sign)
		case r <= unicode.MaxASCII, r >= 'À' && r <= 'ÿ':
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "(%U)", r)
		}
	}
	return out.String()
}
