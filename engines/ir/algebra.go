package ir

import (
	"math/bits"
)

// Add returns x + y.
func (w Width) Add(x, y Expr) Expr { return w.AddScaled(x, y, 1) }

// Sub returns x - y.
func (w Width) Sub(x, y Expr) Expr { return w.AddScaled(x, y, w.Max()) }

// Scale returns k*x.
func (w Width) Scale(x Expr, k uint64) Expr { return w.AddScaled(Expr{}, x, k) }

// Not returns 1 if x is zero, and 0 otherwise.
func (w Width) Not(x Expr) Expr { return w.Sub(Lit(1), w.Apply(NonZero, x, Expr{})) }

// AddProduct returns x + y*z.
func (w Width) AddProduct(x, y, z Expr) Expr {
	if z.IsLit() {
		return w.AddScaled(x, y, z.Const)
	}
	return w.Add(x, w.Apply(Mul, y, z))
}

// AddScaled returns x + k*y.
func (w Width) AddScaled(x, y Expr, k uint64) Expr {
	sum := Expr{Const: (x.Const + k*y.Const) & w.Max(), Terms: x.Terms}
	if y.IsLit() {
		return sum
	}
	if x.IsLit() && k == 1 {
		sum.Terms = y.Terms
		return sum
	}
	return newSum(sum.Const, w.addTerms(append(make([]Term, 0, fewTerms), x.Terms...), y.Terms, k))
}

// addTerms adds k times terms to sum, in place.
func (w Width) addTerms(sum, terms []Term, k uint64) []Term {
	for _, t := range terms {
		i, order := len(sum), 1
		for ; i > 0; i-- {
			if order = compareAtoms(sum[i-1], t); order <= 0 {
				break
			}
		}
		if t.Coef = t.Coef * k & w.Max(); order == 0 {
			if sum[i-1].Coef = (sum[i-1].Coef + t.Coef) & w.Max(); sum[i-1].Coef == 0 {
				sum = append(sum[:i-1], sum[i:]...)
			}
		} else if t.Coef != 0 {
			sum = append(sum, t)
			for j := len(sum) - 1; j > i; j-- {
				sum[j], sum[j-1] = sum[j-1], t
			}
		}
	}
	return sum
}

// Apply returns op applied to x and y, simplified where that is cheap. NonZero
// takes the literal 0 for y.
func (w Width) Apply(op Op, x, y Expr) Expr {
	if x.IsLit() && y.IsLit() {
		return Lit(w.Calc(op, x.Const, y.Const))
	}
	if x.IsZero() || y.IsZero() && op != NonZero && op != Above {
		return Expr{}
	}
	if (op == Mul || op == Min) && compare(x, y) < 0 {
		x, y = y, x // a literal comes last
	}
	switch op {
	case Mul:
		return w.product(x, y)
	case Into:
		if y.IsLit() && y.Const&1 == 1 {
			return w.Scale(x, w.Inverse(y.Const))
		}
	case Div:
		if y.Equal(Lit(1)) {
			return x
		}
	case Min:
		if y.Equal(Lit(1)) {
			return w.Apply(NonZero, x, Expr{})
		}
		if y.Equal(Lit(w.Max())) || x.Equal(y) {
			return x
		}
	case NonZero:
		if w.isFlag(x) {
			return x
		}
		if above, ok := w.excess(x); ok {
			return above
		}
		x = w.Monic(x)
	}
	return NewCall(op, x, y)
}

// excess returns a > b, if x is an odd multiple of a - min(a, b).
func (w Width) excess(x Expr) (Expr, bool) {
	for _, t := range x.Terms {
		if c := t.Call; c != nil && c.Op == Min && t.Coef&1 == 1 {
			switch a := w.AddScaled(t.Atom(), x, -w.Inverse(t.Coef)); {
			case a.Equal(c.X):
				return NewCall(Above, c.X, c.Y), true
			case a.Equal(c.Y):
				return NewCall(Above, c.Y, c.X), true
			}
		}
	}
	return x, false
}

// Monic returns the multiple of x that stands for all those that are zero
// exactly when x is.
func (w Width) Monic(x Expr) Expr {
	if x.IsLit() {
		return x
	}
	lead := x.Terms[0].Coef
	return w.Scale(x, w.Inverse(lead>>bits.TrailingZeros64(lead)))
}

// isFlag reports whether x is a comparison or one minus a comparison.
func (w Width) isFlag(x Expr) bool {
	if len(x.Terms) != 1 || x.Terms[0].Call == nil || x.Terms[0].Call.Op < Above {
		return false
	}
	coef := x.Terms[0].Coef
	return x.Const == 0 && coef == 1 || x.Const == 1 && coef == w.Max()
}

func (w Width) product(x, y Expr) Expr {
	if y.IsLit() {
		return w.Scale(x, y.Const)
	}
	for range 2 {
		if len(x.Terms) == 1 && x.Const == 0 {
			t := x.Terms[0]
			if t.Coef != 1 {
				return w.Scale(w.Apply(Mul, t.Atom(), y), t.Coef)
			}
			if x.Equal(y) && w.isFlag(x) {
				return x
			}
			if product, ok := w.gate(t, y); ok {
				return product
			}
		}
		x, y = y, x
	}
	return NewCall(Mul, x, y)
}

// gate multiplies y by the atom t, if that is a test of some value of which y
// holds a multiple. The test changes nothing about that part of y.
func (w Width) gate(t Term, y Expr) (Expr, bool) {
	if t.Call == nil || t.Call.Op != NonZero {
		return y, false
	}
	tested := t.Call.X
	for _, s := range y.Terms {
		if lead := tested.Terms[0]; lead.Coef == 1 && compareAtoms(s, lead) == 0 {
			if rest := w.AddScaled(y, tested, -s.Coef); len(rest.Terms) < len(y.Terms) {
				return w.AddScaled(w.Apply(Mul, t.Atom(), rest), tested, s.Coef), true
			}
		}
	}
	return y, false
}

var opSizes = [...]int{Mul: 1, Into: 8, Div: 6, Min: 2, Above: 1, NonZero: 1}

// NewCall returns op applied to x and y, as it stands.
func NewCall(op Op, x, y Expr) Expr {
	both := &struct { // in one allocation
		call  Call
		terms [1]Term
	}{call: Call{op, x, y, opSizes[op] + x.Size() + y.Size()}}
	both.terms[0] = Term{Coef: 1, Call: &both.call}
	return Expr{Terms: both.terms[:]}
}

// Subst returns e with each variable replaced by what value gives for it, if
// anything, and whether there was any such variable.
func (w Width) Subst(e Expr, value func(Var) (Expr, bool)) (Expr, bool) {
	if v, k, ok := e.AsOffsetVar(); ok {
		if to, ok := value(v); ok {
			return w.Add(to, Lit(k)), true
		}
		return e, false
	}
	return w.MapAtoms(e, func(t Term) (Expr, bool) {
		if t.Call == nil {
			return value(t.Var)
		}
		x, changedX := w.Subst(t.Call.X, value)
		y, changedY := w.Subst(t.Call.Y, value)
		if !changedX && !changedY {
			return Expr{}, false
		}
		return w.Apply(t.Call.Op, x, y), true
	})
}

// MapAtoms returns e with the atom of each term replaced by what f gives for
// it, if anything, and whether there was any such term.
func (w Width) MapAtoms(e Expr, f func(Term) (Expr, bool)) (Expr, bool) {
	sum, constant, changed := make([]Term, 0, fewTerms), e.Const, false
	for i, t := range e.Terms {
		to, ok := f(t)
		switch {
		case ok:
			if !changed {
				sum, changed = append(sum, e.Terms[:i]...), true
			}
			sum, constant = w.addTerms(sum, to.Terms, t.Coef), constant+t.Coef*to.Const
		case changed:
			sum = w.addTerms(sum, e.Terms[i:i+1], 1)
		}
	}
	if !changed {
		return e, false
	}
	return newSum(constant&w.Max(), sum), true
}
