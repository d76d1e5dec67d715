package formula

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// Limits on one formula.
const (
	MaxLength = 10_000 // bytes
	MaxDepth  = 200    // nested operations and definitions
	MaxOrder  = 6      // of a derivative
)

// slips are what the parser would misread, or report obscurely.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`[²³¹⁰⁴-⁹]`), "write a power with ^, as in x^2"},
	{regexp.MustCompile(`//|/\*`), "write a division with one /"},
	{regexp.MustCompile(`[≤≥]`), "write a comparison as <= or >="},
	{regexp.MustCompile(`[−–]`), "write a minus sign as -"},
	{regexp.MustCompile(`[×·⋅]`), "write a product with *"},
	{regexp.MustCompile(`['′″]`), "write a derivative as u_x or d(u, x)"},
	{regexp.MustCompile(`[∇∂∆]`), "use grad, div, lap or d"},
	{regexp.MustCompile(`\bln\s*\(`), "write the natural logarithm as log"},
	{regexp.MustCompile(`(?:^|[^<>])=`), "= may stand only once, between the sides of an equation"},
	{regexp.MustCompile(`\.\.|[^\pL\d\s_.,+\-*/^()\[\]<>={}:]`), "it has no meaning in a formula"},
	{regexp.MustCompile(`(?:^|[^\pL\d_.])[\d.]+(?:[eE][+-]?\d+)?(?:\s*\(|\s+\pL|[^\PLeE]|[eE][^\d+-])|\)\s*[\pL\d(]`), "write a product with *, as in 2*x"},
}

var logic = regexp.MustCompile(`\b(?:and|or)\b`)

// parserConfig declares our functions, so that the parser gives none a meaning of its own.
var parserConfig = func() *conf.Config {
	c := conf.CreateNew()
	for _, name := range builtin.Names {
		c.Functions[name] = &builtin.Function{}
	}
	return c
}()

func parse(source string) (ast.Node, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("a formula may have %d characters, and this has %d", MaxLength, len(source))
	}
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("a formula is missing")
	}
	plain := logic.ReplaceAllString(source, " + ")
	for _, slip := range slips {
		if found := slip.pattern.FindString(plain); found != "" {
			return nil, fmt.Errorf("cannot read %q: %s", strings.TrimLeft(found, " +-*/^(,["), slip.advice)
		}
	}
	if opened, closed := strings.Count(source, "("), strings.Count(source, ")"); opened != closed {
		return nil, fmt.Errorf("%d parentheses open and %d close", opened, closed)
	}
	tree, err := parser.ParseWithConfig(source, parserConfig)
	if located := (*file.Error)(nil); errors.As(err, &located) {
		return nil, errors.New(strings.Replace(located.Message, "token EOF", "end", 1))
	} else if err != nil {
		return nil, err
	}
	return tree.Node, nil
}

// cutEquation splits at the first = that is no part of a comparison.
func cutEquation(source string) (left, right string, found bool) {
	for i, r := range source {
		if r == '=' && (i == 0 || !strings.Contains("<>", source[i-1:i])) {
			return source[:i], source[i+1:], true
		}
	}
	return source, "", false
}

// addends splits a formula at its outermost + and - signs, which it drops.
func addends(n ast.Node) []ast.Node {
	if b, ok := n.(*ast.BinaryNode); ok && (b.Operator == "+" || b.Operator == "-") {
		return append(addends(b.Left), addends(b.Right)...)
	}
	return []ast.Node{n}
}
