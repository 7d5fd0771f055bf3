// Package burg selects instructions by covering trees with the cheapest rules
// of a grammar.
//
// [Parse] reads a grammar in the format of the C programs burg and iburg.
// [Build] turns it into [Tables], a bottom-up automaton that labels a node with
// a few look-ups, and [Tables.Verify] proves that automaton optimal for every
// tree. A [Labeller] does the same job by dynamic programming, for grammars
// with dynamic costs or with no finite automaton. Package gen writes tables as
// Go or C source.
package burg

import (
	"fmt"
	"strings"
)

// Start is the number of every grammar's start symbol.
const Start = 1

// A Grammar is a set of tree-rewriting rules with costs. It comes from [Parse]
// and must not be changed.
type Grammar struct {
	File         string      // the name that errors carry
	Terminals    []*Terminal // in order of declaration
	Nonterminals []string    // names by number; element 0 is unused
	Rules        []*Rule     // in source order
	Gram         []int       // the nonterminals listed in %gram
	Prologue     string      // the %{ %} blocks, joined
	Trailer      string      // what follows the second %%

	byName   map[string]*Terminal
	byNumber map[int]*Terminal
	rules    map[int]*Rule // by number
}

// A Terminal is an operator of the trees that a grammar covers.
type Terminal struct {
	Name   string
	Number int // as declared in %term
	Index  int // its place in Grammar.Terminals
	Arity  int // 0, 1 or 2; -1 if no rule uses it
	Pos    Pos
}

// A Rule says that trees matching Pattern derive the nonterminal LHS.
type Rule struct {
	Number  int
	Name    string // from a comment /* @name */ after the rule, or ""
	LHS     int
	Pattern *Pattern
	Costs   []int64
	Leaves  []Leaf // the pattern's nonterminals, from left to right
	Text    string // such as "reg: Add(reg,imm)"
	Pos     Pos
}

// A Pattern is either a terminal with its children or a nonterminal.
type Pattern struct {
	Op          *Terminal // nil for a nonterminal
	Kids        []*Pattern
	Nonterminal int
}

// A Leaf is a nonterminal in a pattern. Path leads to it from the pattern's
// root: "" is the root, "01" the right child of the left child.
type Leaf struct {
	Nonterminal int
	Path        string
}

// A Pos is a line and a column, both counted from 1.
type Pos struct{ Line, Column int }

// An Error is a fault at a place in a grammar or in the text of a tree.
type Error struct {
	File string
	Pos
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Terminal returns the terminal with the given name, or nil.
func (g *Grammar) Terminal(name string) *Terminal { return g.byName[name] }

// Rule returns the rule with the given number, or nil.
func (g *Grammar) Rule(number int) *Rule { return g.rules[number] }

// MaxArity returns the most children that any terminal has.
func (g *Grammar) MaxArity() int {
	most := 0
	for _, t := range g.Terminals {
		most = max(most, t.Arity)
	}
	return most
}

// IsChain reports whether the rule's pattern is a lone nonterminal.
func (r *Rule) IsChain() bool { return r.Pattern.Op == nil }

// describe returns a pattern's text and its nonterminals.
func (g *Grammar) describe(pattern *Pattern) (string, []Leaf) {
	var text strings.Builder
	var leaves []Leaf
	var walk func(p *Pattern, path string)
	walk = func(p *Pattern, path string) {
		if p.Op == nil {
			text.WriteString(g.Nonterminals[p.Nonterminal])
			leaves = append(leaves, Leaf{p.Nonterminal, path})
			return
		}
		text.WriteString(p.Op.Name)
		for i, kid := range p.Kids {
			text.WriteByte("(,"[i])
			walk(kid, path+"01"[i:i+1])
		}
		if len(p.Kids) > 0 {
			text.WriteByte(')')
		}
	}
	walk(pattern, "")
	return text.String(), leaves
}
