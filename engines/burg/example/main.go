// Command example compiles an assignment such as '*(p+8) = a*b + *q' for a
// small load/store machine, with a selector that burg generates from risc.gr.
package main

//go:generate go run ../../../cmd/burg --lang go --node *node -I -t -o tables.go risc.gr

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
)

func main() {
	code, err := compile(strings.Join(os.Args[1:], " "))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(code)
}

type node struct {
	op, state int
	kids      []*node
	text      string
}

// These three methods are all that the generated labeller needs.
func (n *node) Op() int            { return n.op }
func (n *node) Kid(i int) *node    { return n.kids[i] }
func (n *node) SetState(state int) { n.state = state }

func compile(statement string) (string, error) {
	left, right, _ := strings.Cut(statement, "=")
	target, errLeft := parser.ParseExpr(left)
	value, errRight := parser.ParseExpr(right)
	pointer, ok := target.(*ast.StarExpr)
	if errLeft != nil || errRight != nil || !ok {
		return "", errors.New("usage: example '*ADDRESS = VALUE'")
	}
	tree := &node{op: burmAssignOp, kids: []*node{convert(pointer.X), convert(value)}}
	if burmRule(burmLabel(tree), burmStmtNT) == 0 {
		return "", errors.New("the machine has only names, numbers, + and *")
	}
	var e emitter
	e.reduce(tree, burmStmtNT)
	return e.code.String(), nil
}

func convert(e ast.Expr) *node {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return convert(e.X)
	case *ast.Ident:
		return &node{op: burmVarOp, text: e.Name}
	case *ast.BasicLit:
		return &node{op: burmLitOp, text: e.Value}
	case *ast.StarExpr:
		return &node{op: burmDerefOp, kids: []*node{convert(e.X)}}
	case *ast.BinaryExpr:
		op := map[token.Token]int{token.ADD: burmAddOp, token.MUL: burmMulOp}[e.Op]
		return &node{op: op, kids: []*node{convert(e.X), convert(e.Y)}}
	}
	return &node{} // no terminal has the number 0, so this has no cover
}

type emitter struct {
	code  strings.Builder
	temps int
}

// reduce emits the code that derives goal from n, and returns the operand that holds the result.
func (e *emitter) reduce(n *node, goal int) string {
	rule := burmRule(n.state, goal)
	var operands []string
	for i, kid := range burmKids(nil, n, rule) {
		operands = append(operands, e.reduce(kid, int(burmNts[rule][i])))
	}
	switch rule {
	case burmStoreRule:
		fmt.Fprintf(&e.code, "store %s, %s\n", operands[0], operands[1])
	case burmBaseRule:
		return "[" + operands[0] + "]"
	case burmOffsetRule:
		return "[" + operands[0] + "+" + n.kids[1].text + "]"
	case burmVarRule:
		return n.text
	case burmLiRule:
		return e.emit("li", n.text)
	case burmLoadRule:
		return e.emit("load", operands...)
	case burmAddRule:
		return e.emit("add", operands...)
	case burmAddiRule:
		return e.emit("addi", operands[0], n.kids[1].text)
	case burmMulRule:
		return e.emit("mul", operands...)
	case burmMaddRule:
		return e.emit("madd", operands...)
	}
	return ""
}

// emit writes an instruction whose result goes to a fresh register.
func (e *emitter) emit(name string, operands ...string) string {
	e.temps++
	fmt.Fprintf(&e.code, "%-5s t%d, %s\n", name, e.temps, strings.Join(operands, ", "))
	return fmt.Sprint("t", e.temps)
}
