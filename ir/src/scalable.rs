//! A function with scalable vectors stands for one function at each value of `vscale`.

use crate::{Attrs, Constant, Error, Function, Lane, Op, Operand, Result, Symbol, Symbols, Target, Type, limits};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) fn most_vscale_of(triple: &str) -> Option<u32> {
    crate::Triple(triple).isa()?.facts().most_vscale
}

impl Function {
    /// Whether it, or a function that it calls, has scalable vectors or asks for `vscale`.
    pub fn depends_on_vscale(&self) -> bool {
        self.mentions_vscale() || self.callees().iter().any(|(_, callee)| callee.mentions_vscale())
    }

    /// The bounds that `vscale_range`, the triple and `target` set. An open end is `u32::MAX`. Of the values between
    /// them, only the powers of two occur.
    pub fn vscale_range(&self, target: Option<&Target>) -> RangeInclusive<u32> {
        let stated = self.claims.vscale.clone().unwrap_or(1..=u32::MAX);
        let of_target = target.and_then(|target| target.isa.facts().most_vscale);
        let most = [self.most_vscale, of_target].into_iter().flatten().fold(*stated.end(), u32::min);
        let least = (*stated.start()).max(1);
        least..=most.max(least)
    }

    /// The values that `vscale` may have, from short to long.
    pub fn vscales(&self, target: Option<&Target>) -> Vec<u32> {
        let range = self.vscale_range(target);
        (0..u32::BITS).map(|log| 1 << log).filter(|vscale| range.contains(vscale)).collect()
    }

    /// The most lanes that one of its scalable values has when `vscale` is 1.
    pub fn scalable_lanes(&self) -> usize {
        let own = |function: &Function| {
            function.value_types().filter(|ty| ty.is_scalable()).map(|ty| ty.at_vscale(1).lane_count()).max()
        };
        self.callees().iter().map(|(_, callee)| own(callee)).fold(own(self), Option::max).unwrap_or(0)
    }

    /// The same function, and the same callees, with that `vscale`. It still prints with scalable types.
    pub fn at_vscale(&self, vscale: u32) -> Result<Function> {
        if self.scalable_lanes().saturating_mul(vscale as usize) > limits::LANES {
            let what = format!("a value with more than the limit of {} lanes at vscale {vscale}", limits::LANES);
            return Err(Error::unsupported(self.at, what));
        }
        let mut function = self.alone_at(vscale);
        let callees = self.callees();
        let named = callees.iter().map(|(_, callee)| *callee).chain([self]).flat_map(|it| &it.body);
        for name in named.filter_map(|inst| inst.symbol.as_ref()).collect::<BTreeSet<_>>() {
            rescale_callee(Arc::make_mut(&mut function.symbols), name, vscale);
        }
        Ok(function)
    }

    /// The first lane that `extract_subvector` or `insert_subvector` moves. `None` if the part reaches past the whole.
    pub fn subvector_start(&self, inst: &crate::Inst) -> Option<usize> {
        let part = if inst.op == Op::InsertSubvector { self.type_of(&inst.args[1]) } else { &inst.ty };
        let start = inst.immediate(inst.args.len() - 1)?.checked_mul(part.vscale().unwrap_or(1).into())?;
        let room = self.type_of(&inst.args[0]).lane_count().checked_sub(part.lane_count())?;
        usize::try_from(start).ok().filter(|start| *start <= room)
    }

    fn mentions_vscale(&self) -> bool {
        let asks =
            |inst: &crate::Inst| inst.op == Op::VScale || inst.op == Op::VectorLength && inst.immediate(2) == Some(1);
        self.body.iter().any(|inst| asks(inst) || inst.pointee.is_scalable())
            || self.value_types().any(Type::is_scalable)
    }

    /// The definitions that it leads to.
    fn callees(&self) -> Vec<(&str, &Function)> {
        let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![self]);
        while let Some(function) = pending.pop() {
            for name in function.body.iter().filter_map(|inst| inst.symbol.as_deref()) {
                if let Some(Symbol::Function(crate::Callee { body: Some(Ok(body)), .. })) = self.symbols.get(name)
                    && seen.insert(name)
                {
                    found.push((name, &**body));
                    pending.push(body);
                }
            }
        }
        found
    }

    fn alone_at(&self, vscale: u32) -> Function {
        let mut function = Function { vscale: Some(vscale), ..self.clone() };
        for param in &mut function.params {
            param.ty = param.ty.at_vscale(vscale);
            rescale_attrs(&mut param.attrs, vscale);
        }
        for inst in &mut function.body {
            (inst.ty, inst.pointee) = (inst.ty.at_vscale(vscale), inst.pointee.at_vscale(vscale));
            inst.arg_attrs.iter_mut().for_each(|attrs| rescale_attrs(attrs, vscale));
        }
        for operand in function.operands_mut() {
            if let Operand::Const(constant) = operand
                && constant.ty.is_scalable()
            {
                *constant =
                    Constant::new(constant.ty.at_vscale(vscale), lanes_at(&constant.ty, &constant.lanes, vscale));
            }
        }
        function
    }
}

fn rescale_callee(symbols: &mut Symbols, name: &str, vscale: u32) {
    let Some(Symbol::Function(callee)) = symbols.get_mut(name) else { return };
    for (ty, attrs) in &mut callee.params {
        *ty = ty.at_vscale(vscale);
        rescale_attrs(attrs, vscale);
    }
    callee.result = callee.result.at_vscale(vscale);
    if let Some(Ok(body)) = &mut callee.body {
        *body = Arc::new(body.alone_at(vscale));
    }
}

fn rescale_attrs(attrs: &mut Attrs, vscale: u32) {
    [&mut attrs.byval, &mut attrs.sret].into_iter().flatten().for_each(|ty| *ty = ty.at_vscale(vscale));
}

/// A scalable constant has the same in every lane.
fn lanes_at(ty: &Type, lanes: &[Lane], vscale: u32) -> Vec<Lane> {
    let members = |count: usize| {
        let members = (0..count as u32).filter_map(|index| ty.member(&[index]));
        members.flat_map(|(ty, first)| lanes_at(ty, &lanes[first..first + ty.lane_count()], vscale)).collect()
    };
    match ty {
        Type::Scalable { least, .. } => vec![lanes[0].clone(); (least * vscale) as usize],
        Type::Array(length, _) => members(*length as usize),
        Type::Struct { fields, .. } => members(fields.len()),
        Type::Void | Type::Scalar(_) | Type::Vector(..) => lanes.to_vec(),
    }
}
