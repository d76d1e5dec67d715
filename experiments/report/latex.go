package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const latexPreamble = `\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}
\begin{document}`

// latexRowsPerPage is where a long table is split.
const latexRowsPerPage = 45

func latex(sections []section) string {
	lines := []string{latexPreamble}
	for _, s := range sections {
		lines = append(lines, "", `\section*{`+escapeLatex(s.Title)+`}`)
		for _, t := range s.Sheets {
			rows := t.aligned(escapeLatex)
			row := func(entries []string) string { return strings.Join(entries, " & ") + ` \\` }
			lines = append(lines, "", `\subsubsection*{`+escapeLatex(t.Caption)+`}`)
			for page := range slices.Chunk(rows[2:], latexRowsPerPage) {
				lines = append(lines, `\fit{\begin{tabular}{`+strings.Repeat("l", len(t.Header))+`}`, `\toprule`, row(rows[0]), `\midrule`)
				for _, entries := range page {
					lines = append(lines, row(entries))
				}
				lines = append(lines, `\bottomrule`, `\end{tabular}}\par\medskip`)
			}
			for _, remark := range t.Remarks {
				lines = append(lines, `{\small `+escapeLatex(remark)+`\par}`)
			}
		}
	}
	return strings.Join(append(lines, `\end{document}`, ""), "\n")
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
		signs[raised], signs['₀'+rune(i)] = fmt.Sprintf("$^%d$", i), fmt.Sprintf("$_%d$", i)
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
