package ir

import "slices"

// maxMonomials bounds a multinomial; a product of n sums has 2^n terms.
const maxMonomials = 32

// Multinomial returns e with its products multiplied out, so that equal
// polynomials become equal sums. A product that would have too many terms
// stays whole, as one factor.
func (w Width) Multinomial(e Expr) Expr {
	expanded, _ := w.MapAtoms(e, func(t Term) (Expr, bool) {
		if t.Call == nil {
			return Expr{}, false
		}
		x, y := w.Multinomial(t.Call.X), w.Multinomial(t.Call.Y)
		if t.Call.Op != Mul || (len(x.Terms)+1)*(len(y.Terms)+1) > maxMonomials {
			return w.Apply(t.Call.Op, x, y), true
		}
		sum := w.AddScaled(w.Scale(x, y.Const), Expr{Terms: y.Terms}, x.Const)
		for _, s := range x.Terms {
			for _, t := range y.Terms {
				sum = w.AddScaled(sum, w.monomial(appendFactors(appendFactors(nil, s), t)), s.Coef*t.Coef)
			}
		}
		return sum, true
	})
	return expanded
}

// appendFactors appends the atoms whose product is t's atom.
func appendFactors(factors []Term, t Term) []Term {
	isAtom := func(e Expr) bool { return e.Const == 0 && len(e.Terms) == 1 && e.Terms[0].Coef == 1 }
	if c := t.Call; c != nil && c.Op == Mul && isAtom(c.X) && isAtom(c.Y) {
		return appendFactors(appendFactors(factors, c.X.Terms[0]), c.Y.Terms[0])
	}
	return append(factors, t)
}

// monomial multiplies atoms in their one order.
func (w Width) monomial(factors []Term) Expr {
	slices.SortFunc(factors, compareAtoms)
	product := Lit(1)
	for _, f := range factors {
		product = w.Apply(Mul, product, f.Atom())
	}
	return product
}
