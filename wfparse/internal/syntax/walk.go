package syntax

import "github.com/dop251/goja/ast"

// maxTreeDepth bounds the tree, so that code which recurses over it cannot overflow the stack.
// A chain such as a + b + c is as deep as it is long.
const maxTreeDepth = 5000

// Walk calls visit for each node under the roots, parents first, and tells whether it reached them all.
// It goes into a node only when visit returns true.
func Walk[N ast.Node](visit func(ast.Node) bool, roots ...N) bool {
	w := walker{visit: visit}
	each(&w, roots)
	return !w.tooDeep
}

type walker struct {
	visit   func(ast.Node) bool
	depth   int
	tooDeep bool
}

func each[N ast.Node](w *walker, nodes []N) {
	for _, n := range nodes {
		w.walk(n)
	}
}

func (w *walker) walk(nodes ...ast.Node) {
	w.depth++
	if w.depth > maxTreeDepth {
		w.tooDeep = true
	}
	for _, n := range nodes {
		if n != nil && !w.tooDeep && w.visit(n) {
			w.expression(n)
		}
	}
	w.depth--
}

func (w *walker) expression(node ast.Node) {
	switch n := node.(type) {
	case *ast.Identifier, *ast.StringLiteral:
	case *ast.ArrayLiteral:
		each(w, n.Value)
	case *ast.ArrayPattern:
		each(w, n.Elements)
		w.walk(n.Rest)
	case *ast.ArrowFunctionLiteral:
		each(w, n.ParameterList.List)
		w.walk(n.ParameterList.Rest, n.Body)
	case *ast.AssignExpression:
		w.walk(n.Left, n.Right)
	case *ast.AwaitExpression:
		w.walk(n.Argument)
	case *ast.BinaryExpression:
		w.walk(n.Left, n.Right)
	case *ast.Binding:
		w.walk(n.Target, n.Initializer)
	case *ast.BracketExpression:
		w.walk(n.Left, n.Member)
	case *ast.CallExpression:
		w.walk(n.Callee)
		each(w, n.ArgumentList)
	case *ast.ClassLiteral:
		w.walk(n.SuperClass)
		each(w, n.Body)
	case *ast.ConditionalExpression:
		w.walk(n.Test, n.Consequent, n.Alternate)
	case *ast.DotExpression:
		w.walk(n.Left)
	case *ast.ExpressionBody:
		w.walk(n.Expression)
	case *ast.FieldDefinition:
		w.walk(n.Key, n.Initializer)
	case *ast.FunctionLiteral:
		each(w, n.ParameterList.List)
		w.walk(n.ParameterList.Rest, n.Body)
	case *ast.MethodDefinition:
		w.walk(n.Key, n.Body)
	case *ast.NewExpression:
		w.walk(n.Callee)
		each(w, n.ArgumentList)
	case *ast.ObjectLiteral:
		each(w, n.Value)
	case *ast.ObjectPattern:
		each(w, n.Properties)
		w.walk(n.Rest)
	case *ast.Optional:
		w.walk(n.Expression)
	case *ast.OptionalChain:
		w.walk(n.Expression)
	case *ast.PrivateDotExpression:
		w.walk(n.Left)
	case *ast.PropertyKeyed:
		w.walk(n.Key, n.Value)
	case *ast.PropertyShort:
		w.walk(&n.Name, n.Initializer)
	case *ast.SequenceExpression:
		each(w, n.Sequence)
	case *ast.SpreadElement:
		w.walk(n.Expression)
	case *ast.TemplateLiteral:
		w.walk(n.Tag)
		each(w, n.Expressions)
	case *ast.UnaryExpression:
		w.walk(n.Operand)
	case *ast.YieldExpression:
		w.walk(n.Argument)
	default:
		w.statement(node)
	}
}

func (w *walker) statement(node ast.Node) {
	switch n := node.(type) {
	case *ast.BlockStatement:
		each(w, n.List)
	case *ast.CaseStatement:
		w.walk(n.Test)
		each(w, n.Consequent)
	case *ast.ClassDeclaration:
		w.walk(n.Class)
	case *ast.ClassStaticBlock:
		w.walk(n.Block)
	case *ast.DoWhileStatement:
		w.walk(n.Body, n.Test)
	case *ast.ExpressionStatement:
		w.walk(n.Expression)
	case *ast.ForDeclaration:
		w.walk(n.Target)
	case *ast.ForInStatement:
		w.walk(n.Into, n.Source, n.Body)
	case *ast.ForIntoExpression:
		w.walk(n.Expression)
	case *ast.ForIntoVar:
		w.walk(n.Binding)
	case *ast.ForLoopInitializerExpression:
		w.walk(n.Expression)
	case *ast.ForLoopInitializerLexicalDecl:
		w.walk(&n.LexicalDeclaration)
	case *ast.ForLoopInitializerVarDeclList:
		each(w, n.List)
	case *ast.ForOfStatement:
		w.walk(n.Into, n.Source, n.Body)
	case *ast.ForStatement:
		w.walk(n.Initializer, n.Test, n.Update, n.Body)
	case *ast.FunctionDeclaration:
		w.walk(n.Function)
	case *ast.IfStatement:
		w.walk(n.Test, n.Consequent, n.Alternate)
	case *ast.LabelledStatement:
		w.walk(n.Statement)
	case *ast.LexicalDeclaration:
		each(w, n.List)
	case *ast.ReturnStatement:
		w.walk(n.Argument)
	case *ast.SwitchStatement:
		w.walk(n.Discriminant)
		each(w, n.Body)
	case *ast.ThrowStatement:
		w.walk(n.Argument)
	case *ast.TryStatement:
		w.walk(n.Body)
		if n.Catch != nil {
			w.walk(n.Catch.Parameter, n.Catch.Body)
		}
		if n.Finally != nil {
			w.walk(n.Finally)
		}
	case *ast.VariableStatement:
		each(w, n.List)
	case *ast.WhileStatement:
		w.walk(n.Test, n.Body)
	case *ast.WithStatement:
		w.walk(n.Object, n.Body)
	}
}
