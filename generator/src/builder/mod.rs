//! Grows a function, backwards from the type of a value or forwards from a value.

mod arrays;
pub(crate) mod blocks;
mod constants;
mod idioms;
mod intrinsics;
mod loops;
mod masks;
mod memory;
pub(crate) mod types;
pub(crate) mod typing;
mod whole;

use crate::edges::edge;
use crate::profile::Step;
use crate::{Profile, Random, Settings, Syntax};
use arrays::Array;
use laneproof_ir::arrange::DraftBlock;
use laneproof_ir::{
    Bits, Constant, DenormalMode, Denormals, Flags, Format, FpMode, Function, Inst, Lane, Op, Operand, Type, class,
};
use std::ops::Range;
use typing::Given;

/// A function named `f` with at least one instruction and no dead code.
pub fn generate(settings: &Settings, random: &mut Random) -> Function {
    if matches!(settings.profile, Profile::Loops | Profile::Whole) && settings.syntax != Syntax::Mir {
        let is_useful = |function: &Function| {
            !function.params.is_empty()
                && !function.body.is_empty()
                && (!function.results.is_empty() || function.body.iter().any(Inst::has_effect))
        };
        if let Some(function) = (0..32).find_map(|_| blocks::generate(settings, random).filter(is_useful)) {
            return function;
        }
    }
    // Settings can rule out every operation of a profile; then the function only returns a value.
    let mut function = Function::default();
    for _ in 0..32 {
        let mut builder = Builder::new(settings, random);
        builder.steps = 1 + builder.random.below(settings.max_operations);
        builder.has_effects = match settings.profile {
            Profile::Memory => settings.has_memory(),
            Profile::Mixed => settings.has_memory() && builder.random.one_in(10),
            _ => false,
        };
        let ty = builder.any_type();
        let only_stores = builder.has_effects && builder.random.one_in(2) && builder.store(&ty).is_some();
        let result = (!only_stores).then(|| builder.computed(&ty).unwrap_or_else(|| builder.leaf(&ty)));
        builder.choose_mode();
        function = builder.finish(result);
        if !function.body.is_empty() && !function.params.is_empty() {
            break;
        }
    }
    function
}

/// A function under construction.
pub(crate) struct Builder<'b, 'r> {
    pub function: Function,
    pub random: &'b mut Random<'r>,
    /// How many more operations or idioms [`value`](Builder::value) may add.
    pub steps: usize,
    pub settings: &'b Settings,
    pub constants: Vec<Constant>,
    pub max_params: usize,
    /// Whether stores may come between the other instructions.
    pub has_effects: bool,
    /// The blocks that are complete. The instructions after theirs belong to the next.
    pub blocks: Vec<DraftBlock>,
    /// The instructions that a new one may not use.
    pub hidden: Vec<Range<usize>>,
    pub arrays: Vec<Array>,
    /// If there is one, leaves are mostly the elements of arrays at this index.
    pub index: Option<Operand>,
    has_flags: bool,
    /// Nearly every operation that can has these, as under a compiler's option.
    fast_math: Flags,
}

impl<'b, 'r> Builder<'b, 'r> {
    pub fn new(settings: &'b Settings, random: &'b mut Random<'r>) -> Self {
        let has_flags = random.one_in(3);
        let max_params = if settings.profile == Profile::Tiny { 2 } else { 6 };
        let function = Function::new("f");
        let fast_math = match settings.profile {
            Profile::FastMath if random.one_in(3) => Flags::FAST,
            Profile::FastMath => {
                let rewrite = random.choose(Flags::REWRITE.each()).unwrap_or_default();
                Flags::FAST.each().filter(|_| random.one_in(2)).fold(rewrite, |all, flag| all | flag)
            }
            _ => Flags::NONE,
        };
        Builder {
            function,
            random,
            steps: 0,
            settings,
            constants: Vec::new(),
            max_params,
            has_effects: false,
            blocks: Vec::new(),
            hidden: Vec::new(),
            arrays: Vec::new(),
            index: None,
            has_flags,
            fast_math,
        }
    }

    /// A value of type `ty`: a new instruction while steps are left, a value used before, a parameter or a constant.
    pub fn value(&mut self, ty: &Type) -> Operand {
        if self.random.one_in(5) { self.constant(ty).into() } else { self.variable(ty) }
    }

    /// As [`value`](Builder::value), but a constant only if nothing else can be had.
    pub fn variable(&mut self, ty: &Type) -> Operand {
        let computed = if self.steps > 0 && !self.random.one_in(4) { self.computed(ty) } else { None };
        computed.unwrap_or_else(|| self.leaf(ty))
    }

    /// A value that needs no new instruction, or else an element of an array.
    pub fn leaf(&mut self, ty: &Type) -> Operand {
        if self.index.is_some()
            && !self.random.one_in(3)
            && let Some(element) = self.load_element(ty)
        {
            return element;
        }
        let is_full = self.function.params.len() >= self.max_params;
        match self.existing(ty) {
            Some(value) if is_full || self.random.one_in(2) => value,
            _ if is_full => self.constant(ty).into(),
            _ => self.parameter(ty),
        }
    }

    pub fn existing(&mut self, ty: &Type) -> Option<Operand> {
        let params = (0..self.function.params.len()).map(Operand::Param);
        let is_visible = |index: &usize| !self.hidden.iter().any(|range| range.contains(index));
        let values = params.chain((0..self.function.body.len()).filter(is_visible).map(Operand::Inst));
        self.random.choose(values.filter(|value| self.function.type_of(value) == ty))
    }

    /// A new parameter, now and then with an attribute.
    pub fn parameter(&mut self, ty: &Type) -> Operand {
        let index = self.function.params.len();
        let value = self.function.add_param(format!("a{index}"), ty.clone());
        if self.settings.syntax != Syntax::Mir {
            let attrs = &mut self.function.params[index].attrs;
            attrs.noundef = self.random.one_in(6);
            if ty.format().is_some() && self.settings.release >= 17 && self.random.one_in(16) {
                attrs.nofpclass = *self.random.pick(&[class::NAN, class::SIGNALING_NAN, class::ZERO, class::INFINITY]);
            }
        }
        value
    }

    /// A new instruction or idiom of type `ty`, if the profile has one.
    pub fn computed(&mut self, ty: &Type) -> Option<Operand> {
        self.steps = self.steps.saturating_sub(1);
        (0..12).find_map(|_| match *self.random.weighted(self.settings.profile.steps()) {
            Step::Idiom(idiom) => self.idiom(idiom, ty),
            step => {
                let op = self.operation_of(step);
                self.operation(op, ty)
            }
        })
    }

    pub fn operation_of(&mut self, step: Step) -> Op {
        *self.random.pick(if let Step::OneOf(ops) = step { ops } else { Op::ALL })
    }

    pub fn operation(&mut self, op: Op, ty: &Type) -> Option<Operand> {
        let inst = self.outline(op, Given::Result(ty))?;
        self.complete(inst, None)
    }

    /// A new instruction that reads `value`, or `value` itself if none was found.
    pub fn user_of(&mut self, value: &Operand) -> Operand {
        let ty = self.function.type_of(value).clone();
        let mut attempt = || {
            let step = *self.random.weighted(self.settings.profile.steps());
            let op = if let Step::Idiom(idiom) = step { idiom.last_operation() } else { self.operation_of(step) };
            let is_shuffle = matches!(op, Op::ShuffleVector | Op::VectorShuffle);
            let index = self.random.below(if is_shuffle { 2 } else { op.signature().args.len() });
            let inst = self.outline(op, Given::Operand(index, &ty))?;
            self.complete(inst, Some((index, value)))
        };
        (0..12).find_map(|_| attempt()).unwrap_or_else(|| value.clone())
    }

    /// Replaces the placeholders of an outline and appends it. Of a struct, one member is the value.
    pub fn complete(&mut self, mut inst: Inst, given: Option<(usize, &Operand)>) -> Option<Operand> {
        let is_struct = inst.ty.element().is_none();
        if is_struct && !self.settings.allows(Op::ExtractValue) {
            return None;
        }
        for index in 0..inst.args.len() {
            inst.args[index] = match given {
                Some((at, value)) if at == index => value.clone(),
                _ => self.operand(&inst, index),
            };
        }
        let (ty, value) = (inst.ty.clone(), self.push(inst));
        if !is_struct {
            return Some(value);
        }
        let path = vec![if given.is_some() { self.random.below(2) as u32 } else { 0 }];
        let mut member = Inst::new(Op::ExtractValue, ty.member(&path)?.0.clone(), vec![value]);
        member.path = path;
        Some(self.push(member))
    }

    /// An operand that suits its place: shift amounts in range, divisors that are not zero, and so on.
    pub fn operand(&mut self, inst: &Inst, index: usize) -> Operand {
        use Op::*;
        let ty = self.function.type_of(&inst.args[index]).clone();
        let source_lanes = self.function.type_of(&inst.args[0]).lane_count();
        let Some(element) = ty.element() else { return inst.args[index].clone() };
        let width = element.width();
        match (inst.op, index) {
            _ if inst.op.signature().args.get(index).is_some_and(|slot| slot.immediate) => inst.args[index].clone(),
            (ShuffleVector | VectorShuffle, 2) => self.shuffle_mask(ty.lane_count(), source_lanes).into(),
            (ShuffleVector | VectorShuffle, 1) | (InsertElement, 0) if self.random.one_in(3) => self.filler(&ty),
            (SpliceLeft | SpliceRight, 2) => Constant::int(ty, self.random.below(source_lanes) as i64).into(),
            (ExtractElement, 1) | (InsertElement, 2) => self.index_operand(ty, source_lanes),
            (Shl | LShr | AShr | UShlSat | SShlSat, 1) if !self.random.one_in(4) => {
                let amount = |builder: &mut Self| builder.random.below(width as usize + 1).min(width as usize - 1);
                let amounts = self.constant_by(&ty, |builder| Bits::new(width, amount(builder) as u64));
                self.with_holes(amounts).into()
            }
            (UDiv | SDiv | URem | SRem, 1) if !self.random.one_in(4) => {
                let nonzero = |bits: Bits| if bits.is_zero() { Bits::new(width, 1) } else { bits };
                self.constant_by(&ty, |builder| nonzero(edge(element, builder.random))).into()
            }
            (UDiv | SDiv | URem | SRem, 1) => self.variable(&ty),
            (Select, 0) if ty.shape().is_some() => self.value(&ty),
            (_, 0) if inst.args.len() == 1 || !self.random.one_in(8) => self.variable(&ty),
            (_, 1) if inst.args.len() == 2 && self.random.one_in(4) => self.constant(&ty).into(),
            _ => self.value(&ty),
        }
    }

    fn index_operand(&mut self, ty: Type, lanes: usize) -> Operand {
        if !self.settings.allows_type(&ty) || !self.random.one_in(10) {
            return self.lane_index(ty, lanes).into();
        }
        let (any, last) = (self.leaf(&ty), Constant::int(ty, lanes as i64 - 1));
        self.apply(Op::And, vec![any, last.clone().into()]).unwrap_or(last.into())
    }

    /// What a vector starts from, or a shuffle's unused side: poison, undef or zeros.
    pub fn filler(&mut self, ty: &Type) -> Operand {
        match self.undefined_lane() {
            Some(lane) if !self.random.one_in(3) => Constant::splat(ty.clone(), lane).into(),
            _ if self.settings.has_poison() && self.random.one_in(2) => {
                Constant::splat(ty.clone(), Lane::Poison).into()
            }
            _ => Constant::int(ty.clone(), 0).into(),
        }
    }

    /// Appends `op`, whose operands decide its type, if the settings allow it.
    pub fn apply(&mut self, op: Op, args: Vec<Operand>) -> Option<Operand> {
        let types: Vec<&Type> = args.iter().map(|arg| self.function.type_of(arg)).collect();
        let ty = op.signature().infer(&types)?;
        self.try_push(Inst::new(op, ty, args))
    }

    pub fn try_push(&mut self, inst: Inst) -> Option<Operand> {
        let is_allowed = self.settings.allows(inst.op) && self.function.check(&inst).is_ok();
        is_allowed.then(|| self.push(inst))
    }

    pub fn push(&mut self, mut inst: Inst) -> Operand {
        if self.has_flags && self.random.one_in(2) {
            inst.flags |= self.some_of(self.settings.flags_for(&inst));
        }
        if !self.fast_math.is_empty() && !self.random.one_in(8) {
            inst.flags |= self.fast_math & self.settings.flags_for(&inst);
        }
        if self.has_effects && self.steps > 0 && self.random.one_in(3) {
            self.steps -= 1;
            self.store(&inst.ty);
        }
        self.function.push(inst)
    }

    pub fn some_of(&mut self, flags: Flags) -> Flags {
        flags.each().filter(|_| self.random.one_in(2)).fold(Flags::NONE, |all, flag| all | flag)
    }

    /// Sets a floating-point mode: the default more often than not.
    pub fn choose_mode(&mut self) {
        let has_floats = self.function.operands().any(|operand| self.function.type_of(operand).format().is_some());
        if !self.settings.modes || !has_floats || !self.random.one_in(3) {
            return;
        }
        let mut mode = FpMode::default();
        if let Some(target) = self.settings.target {
            target.modes.iter().for_each(|bit| bit.set(&mut mode, self.random.one_in(2)));
            // No attribute of LLVM's asks for the default NaN.
            mode.default_nan &= self.settings.syntax == Syntax::Any;
        } else {
            let kinds = [Denormals::PreserveSign, Denormals::PositiveZero, Denormals::Dynamic];
            let kind = *self.random.pick(&kinds[..if self.settings.release >= 17 { 3 } else { 2 }]);
            let (output, input) =
                *self.random.pick(&[(kind, kind), (kind, kind), (kind, Denormals::Kept), (Denormals::Kept, kind)]);
            Format::ALL.into_iter().for_each(|format| *mode.denormals_mut(format) = DenormalMode { output, input });
        }
        self.function.mode = mode;
    }

    /// Returns `result`, and drops the instructions and parameters that nothing needs.
    pub fn finish(mut self, result: Option<Operand>) -> Function {
        if let Some(result) = result {
            self.function.set_result(result);
        }
        let mut function = self.function;
        function.remove_dead_code();
        let used = |index: &usize| function.operands().any(|operand| *operand == Operand::Param(*index));
        let kept: Vec<usize> = (0..function.params.len()).filter(used).collect();
        function.params = kept.iter().map(|index| function.params[*index].clone()).collect();
        for operand in function.operands_mut() {
            if let Operand::Param(index) = operand {
                *index = kept.partition_point(|kept| kept < index);
            }
        }
        // LLVM IR gives all formats but `float` one mode, so a function can state only one of theirs.
        let has = |format: &Format| function.operands().any(|value| function.type_of(value).format() == Some(*format));
        let others = [Format::Double, Format::Half, Format::BFloat];
        let shared = function.mode.denormals(others.into_iter().find(has).unwrap_or(Format::Double));
        others.into_iter().for_each(|format| *function.mode.denormals_mut(format) = shared);
        function
    }
}
