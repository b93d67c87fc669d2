//! An operation reads each operand once, however many steps it becomes. Each use of undef chooses afresh, so a value
//! that several steps use must go through [`Op::Once`].

use super::builder::Builder;
use crate::{Dialect, Inst, Lane, Op, Operand, Result};
use rustc_hash::{FxHashMap, FxHashSet};

/// What expands operations with a [`Builder`].
pub trait Expander: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// Appends one operation, and returns its results. `steps` takes each operand through [`Builder::operand`]. It
    /// may run twice, so it changes nothing but the function.
    fn operation(&mut self, steps: impl Fn(&mut Self) -> Result<Vec<Operand>>) -> Result<Vec<Operand>> {
        // The first try can neither see through an operand nor reuse another operation's steps, which would read
        // an operand behind its back. Nor are its own steps remembered.
        let builder = self.builder();
        let (first, params) = (builder.function.body.len(), builder.function.params.len());
        let known = std::mem::take(&mut builder.known);
        builder.hides_operands = true;
        let results = steps(self);
        let builder = self.builder();
        (builder.known, builder.hides_operands) = (known, false);
        let mut results = results?;
        let shared = builder.read_repeatedly(first, &results);
        if !shared.is_empty() {
            builder.share(first, &shared, &mut results);
            return Ok(results);
        }
        builder.function.body.truncate(first);
        builder.function.params.truncate(params);
        builder.varying.truncate(first);
        steps(self)
    }
}

impl Expander for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}

impl Builder {
    /// One operand of an [operation](Expander::operation). Two operands are two readings, even of one value.
    pub fn operand(&mut self, value: &Operand) -> Result<Operand> {
        if self.hides_operands && self.may_vary(value) {
            return self.push(Inst::new(Op::Once, self.ty(value), vec![value.clone()]));
        }
        Ok(value.clone())
    }

    /// Whether two uses of `value` may disagree.
    fn may_vary(&mut self, value: &Operand) -> bool {
        let function = &self.function;
        let varies = |varying: &[bool], value: &Operand| match value {
            Operand::Const(constant) => constant.lanes.contains(&Lane::Undef),
            Operand::Param(index) => function.dialect == Dialect::Ir && !function.params[*index].attrs.noundef,
            Operand::Inst(index) => varying[*index],
        };
        for inst in &function.body[self.varying.len()..] {
            // A phi may use later values.
            if inst.op == Op::Phi {
                self.varying.push(function.dialect != Dialect::Machine);
                continue;
            }
            let passes_on = inst.op != Op::Freeze && inst.args.iter().any(|arg| varies(&self.varying, arg));
            self.varying.push(passes_on || inst.may_make_undef());
        }
        varies(&self.varying, value)
    }

    /// The varying values that one result or effect of the steps from `first` on reaches in two ways.
    fn read_repeatedly(&mut self, first: usize, results: &[Operand]) -> FxHashSet<Operand> {
        let body = &self.function.body;
        let effects = (first..body.len()).filter(|index| body[*index].has_effect()).map(Operand::Inst);
        let mut repeated = FxHashSet::default();
        for root in results.iter().cloned().chain(effects) {
            let (mut pending, mut seen) = (vec![&root], FxHashSet::default());
            while let Some(value) = pending.pop() {
                match value {
                    Operand::Const(_) => {}
                    _ if !seen.insert(value) => _ = repeated.insert(value.clone()),
                    Operand::Inst(index) if *index >= first && body[*index].op != Op::Once => {
                        pending.extend(&body[*index].args)
                    }
                    Operand::Inst(_) | Operand::Param(_) => {}
                }
            }
        }
        repeated.retain(|value| self.may_vary(value));
        repeated
    }

    /// Rebuilds the steps from `first` on with one `Once` for each of `shared`, and no other.
    fn share(&mut self, first: usize, shared: &FxHashSet<Operand>, results: &mut [Operand]) {
        self.varying.truncate(first);
        let function = &mut self.function;
        // Where each step went, and the reading that the later steps share.
        let (mut moved, mut readings) = (FxHashMap::<Operand, Operand>::default(), FxHashMap::default());
        for (index, mut inst) in (first..).zip(function.body.split_off(first)) {
            for arg in &mut inst.args {
                let value = moved.get(arg).unwrap_or(arg).clone();
                if inst.op == Op::Once || !shared.contains(arg) {
                    *arg = value;
                    continue;
                }
                let once =
                    Inst { line: inst.line, ..Inst::new(Op::Once, function.type_of(&value).clone(), vec![value]) };
                *arg = readings.entry(arg.clone()).or_insert_with(|| function.push(once)).clone();
            }
            let value = if inst.op == Op::Once { inst.args.remove(0) } else { function.push(inst) };
            moved.insert(Operand::Inst(index), value);
        }
        for result in results {
            *result = moved.get(result).unwrap_or(result).clone();
        }
    }
}
