//! What a function does, counting everything that it calls.

use std::collections::HashSet;

use naga::{
    Block, Expression, Function, Handle, Module, SampleLevel, Span, Statement, Type, TypeInner,
    valid::ModuleInfo,
};

/// Every statement of a body, at any depth.
pub(super) fn statements(body: &Block) -> Vec<(&Statement, Span)> {
    let (mut found, mut blocks) = (Vec::new(), vec![body]);
    while let Some(block) = blocks.pop() {
        for (statement, span) in block.span_iter() {
            found.push((statement, *span));
            match statement {
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                _ => {}
            }
        }
    }
    found
}

/// A function and all that it can reach; nothing if the module lacks it.
pub(super) struct Reach<'a> {
    module: &'a Module,
    functions: Vec<(Handle<Function>, &'a Function)>,
}

impl<'a> Reach<'a> {
    pub fn of(module: &'a Module, name: &str) -> Self {
        let mut functions: Vec<_> =
            module.functions.iter().filter(|(_, function)| function.name.as_deref() == Some(name)).collect();
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(&(_, caller)) = functions.get(next) {
            for (statement, _) in statements(&caller.body) {
                if let Statement::Call { function, .. } = *statement
                    && seen.insert(function)
                {
                    functions.push((function, &module.functions[function]));
                }
            }
            next += 1;
        }
        Self { module, functions }
    }

    pub fn discard(&self) -> Option<Span> {
        let mut all = self.functions.iter().flat_map(|(_, function)| statements(&function.body));
        all.find(|(statement, _)| matches!(statement, Statement::Kill)).map(|(_, span)| span)
    }

    /// Something that only the code for a pixel can do: where it is, what it is, and what to do instead.
    pub fn needs_pixels(&self) -> Option<(Span, &'static str, &'static str)> {
        let mut expressions = self.functions.iter().flat_map(|(_, function)| {
            function
                .expressions
                .iter()
                .map(|(handle, expression)| (expression, function.expressions.get_span(handle)))
        });
        let found = expressions.find_map(|(expression, span)| match expression {
            Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => Some((
                span,
                "`textureSample`",
                "name the mipmap: `textureSampleLevel(name, name_sampler, uv, 0.0)`",
            )),
            Expression::Derivative { .. } => Some((span, "a derivative", "move it to `surface`")),
            _ => None,
        });
        found.or_else(|| Some((self.discard()?, "`discard`", "move it to `surface`")))
    }

    /// The fields of the struct `kind` that are read from any value of it.
    ///
    /// WGSL reaches a field only by naming it, so this follows a value through every call, copy and pointer.
    pub fn fields_read(&self, info: &ModuleInfo, kind: Handle<Type>) -> HashSet<u32> {
        let mut fields = HashSet::new();
        for &(handle, function) in &self.functions {
            let only_written = only_written(function);
            for (access, expression) in function.expressions.iter() {
                let Expression::AccessIndex { base, index } = *expression else { continue };
                let base = &info[handle][base].ty;
                let points_to_it = matches!(base.inner_with(&self.module.types), TypeInner::Pointer { base, .. } if *base == kind);
                if (base.handle() == Some(kind) || points_to_it) && !only_written.contains(&access) {
                    fields.insert(index);
                }
            }
        }
        fields
    }
}

/// The left sides of plain assignments.
fn only_written(function: &Function) -> HashSet<Handle<Expression>> {
    let mut pointers: HashSet<_> = statements(&function.body)
        .into_iter()
        .filter_map(
            |(statement, _)| {
                if let Statement::Store { pointer, .. } = statement { Some(*pointer) } else { None }
            },
        )
        .filter(|pointer| !function.named_expressions.contains_key(pointer))
        .collect();
    for (_, expression) in function.expressions.iter() {
        if let Expression::Load { pointer } = expression {
            pointers.remove(pointer);
        }
    }
    pointers
}
