package usage

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A reader makes the pass over the tree.
type reader struct {
	*Script
	scope *scope
	// result is what the current function returns.
	result    *value
	functions []function
	// constants has the literals that other values may turn out to be compared with or looked up in.
	constants []constant
	// fieldValues has the result of each read of a field so far.
	fieldValues []*value
}

type scope struct {
	outer *scope
	names map[string]*value
}

func (r *reader) inScope(read func()) {
	r.scope = &scope{outer: r.scope, names: map[string]*value{}}
	read()
	r.scope = r.scope.outer
}

// variable returns the value of a name. One that nothing declares is taken as a global.
func (r *reader) variable(name string) *value {
	s := r.scope
	for s.names[name] == nil && s.outer != nil {
		s = s.outer
	}
	if s.names[name] == nil {
		s.names[name] = &value{}
	}
	return s.names[name]
}

// declare adds the names of a variable or a pattern to the current scope.
func (r *reader) declare(target ast.Node) {
	syntax.Walk(func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Identifier:
			r.scope.names[n.Name.String()] = &value{}
		case *ast.PropertyShort:
			r.declare(&n.Name)
			return false
		case *ast.AssignExpression:
			r.declare(n.Left)
			return false
		}
		return true
	}, target)
}

func (r *reader) declareAll(list []*ast.Binding) {
	for _, binding := range list {
		r.declare(binding.Target)
	}
}

func (r *reader) block(statements []ast.Statement) {
	r.inScope(func() {
		for _, statement := range statements {
			switch n := statement.(type) {
			case *ast.LexicalDeclaration:
				r.declareAll(n.List)
			case *ast.FunctionDeclaration:
				r.declare(n.Function.Name)
			}
		}
		for _, statement := range statements {
			r.node(statement)
		}
	})
}

// children reads the nodes directly under one that has no meaning of its own here.
func (r *reader) children(parent ast.Node) {
	syntax.Walk(func(n ast.Node) bool {
		if n != parent {
			r.node(n)
		}
		return n == parent
	}, parent)
}

func (r *reader) node(node ast.Node) {
	switch n := node.(type) {
	case nil:
	case *ast.Binding:
		if n.Initializer != nil {
			r.assign(n.Target, r.operandAt(n.Initializer, n.Target.Idx0()))
		}
	case *ast.BlockStatement:
		r.block(n.List)
	case *ast.FunctionDeclaration:
		r.assign(n.Function.Name, r.expression(n.Function))
	case *ast.ReturnStatement:
		r.expression(n.Argument).flowTo(r.result)
	case *ast.IfStatement:
		r.test(n.Test)
		r.node(n.Consequent)
		r.node(n.Alternate)
	case *ast.SwitchStatement:
		subject := r.expression(n.Discriminant)
		for _, branch := range n.Body {
			r.compare(subject, r.expression(branch.Test))
			r.block(branch.Consequent)
		}
	case *ast.ForOfStatement:
		r.forOf(n)
	case *ast.ForStatement:
		r.counted[r.position(n.For)] = counts(n, n.Test)
		r.inScope(func() {
			if start, ok := n.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
				r.declareAll(start.LexicalDeclaration.List)
			}
			r.children(n)
		})
	case *ast.WhileStatement:
		r.counted[r.position(n.While)] = counts(n, n.Test)
		r.children(n)
	case *ast.DoWhileStatement:
		r.counted[r.position(n.Do)] = counts(n, n.Test)
		r.children(n)
	case ast.Expression:
		r.expression(n)
	default:
		r.children(n)
	}
}

func (r *reader) forOf(n *ast.ForOfStatement) {
	list := r.operandAt(n.Source, n.For, n.Source.Idx0())
	r.inScope(func() {
		if into, ok := n.Into.(*ast.ForDeclaration); ok {
			r.declare(into.Target)
			r.assign(into.Target, list.item())
		}
		r.node(n.Body)
	})
}

// assign lets a value flow into a variable, a field or the parts of a pattern.
func (r *reader) assign(target ast.Expression, v *value) {
	switch n := target.(type) {
	case *ast.Identifier:
		v.flowTo(r.variable(n.Name.String()))
	case *ast.AssignExpression:
		r.assign(n.Left, r.withDefault(v, n.Right))
	case *ast.DotExpression:
		v.storeIn(r.receiver(n, n.Identifier.Idx), n.Identifier.Name.String())
	case *ast.BracketExpression:
		r.expression(n.Member)
		v.storeIn(r.operandAt(n.Left, n.LeftBracket, n.Member.Idx0()), item)
	case *ast.ArrayPattern:
		for _, element := range n.Elements {
			r.assign(element, v.item())
			v.item().kinds |= Picked
		}
		r.assign(n.Rest, v)
	case *ast.ObjectPattern:
		for _, property := range n.Properties {
			switch p := property.(type) {
			case *ast.PropertyShort:
				r.assign(&p.Name, r.withDefault(r.read(v, p.Name.Name.String()), p.Initializer))
			case *ast.PropertyKeyed:
				r.assign(p.Value, r.read(v, syntax.LiteralText(p.Key)))
			}
		}
		r.assign(n.Rest, v)
	}
}

// A function is a function literal.
type function struct {
	self, result *value
	parameters   []*value
}

func (r *reader) function(parameters *ast.ParameterList, body ast.Node) *value {
	f, outer := function{self: &value{}, result: &value{}}, r.result
	r.result = f.result
	r.inScope(func() {
		r.declareAll(parameters.List)
		r.declare(parameters.Rest)
		for _, parameter := range parameters.List {
			given := &value{}
			f.parameters = append(f.parameters, given)
			r.assign(parameter.Target, r.withDefault(given, parameter.Initializer))
		}
		if short, ok := body.(*ast.ExpressionBody); ok {
			r.expression(short.Expression).flowTo(f.result)
		} else {
			r.node(body)
		}
	})
	r.result = outer
	r.functions = append(r.functions, f)
	return f.self
}

// connect joins each function to its calls, and each constant to what is compared with it. Both wait for the end of
// the pass, since only then is it known where functions and constants flow.
func (r *reader) connect() {
	type link struct{ from, to *value }
	linked := map[link]bool{}
	join := func(from, to *value) {
		if !linked[link{from, to}] {
			linked[link{from, to}] = true
			from.flowTo(to)
		}
	}
	// The second round finds the calls of functions that other functions take or return.
	for range 2 {
		for _, f := range r.functions {
			for _, callee := range r.reach(f.self) {
				for _, c := range callee.calls {
					for i, argument := range c.arguments[:min(len(c.arguments), len(f.parameters))] {
						join(argument, f.parameters[i])
					}
					join(f.result, c.result)
				}
			}
		}
		clear(r.reached)
	}
	for _, c := range r.constants {
		for _, v := range r.reach(c.value) {
			for _, member := range v.members {
				c.describe(member)
			}
		}
	}
}
