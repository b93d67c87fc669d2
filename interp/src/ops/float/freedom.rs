//! Each freedom that the language grants to floating point, and what the hardware makes of it.

use crate::Contested;
use crate::eval::{Machine, Side, Step};
use crate::stance::Stance;
use laneproof_ir::{Denormals, Dialect, Flags, Format, FpMode, NanRule, Op, Target, Tininess};
use laneproof_term::{FloatOp, Graph, Rounding, Term};

/// How surely an operation flushes in a flushing mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flush {
    Never,
    Must,
    May,
    Unconfirmed,
}

/// Whether the target has a mode that flushes the format.
fn can_flush(target: &Target, format: Format) -> bool {
    let mut mode = FpMode::default();
    target.modes.iter().for_each(|bit| bit.set(&mut mode, true));
    mode.denormals(format).input != Denormals::Kept
}

/// The graph has the square root only to nearest. Its square tells on which side of the exact one it lies.
fn root(g: &Graph, format: Format, rounding: Rounding, a: Term) -> Term {
    let nearest = g.arithmetic(FloatOp::Sqrt, format, Rounding::NearestEven, &[a]);
    let excess = |rounding| g.arithmetic(FloatOp::Fma, format, rounding, &[nearest, nearest, g.negated(a)]);
    let step = |is_off| g.resize(false, is_off, format.width());
    match rounding {
        Rounding::NearestEven | Rounding::NearestAway => nearest,
        Rounding::Up => g.add(nearest, step(g.float_less(format, excess(Rounding::Down), g.like(a, 0)))),
        Rounding::Down | Rounding::TowardZero => {
            g.sub(nearest, step(g.float_less(format, g.like(a, 0), excess(Rounding::Up))))
        }
    }
}

/// The floating-point unit, as one lane of an operation finds it.
#[derive(Clone, Copy)]
pub struct Floats<'a> {
    pub g: &'a Graph,
    pub machine: &'a Machine<'a>,
    pub mode: &'a FpMode,
    /// The target, if the operation runs as on its hardware.
    pub hardware: Option<&'static Target>,
    pub flags: Flags,
    /// The number of the rounding mode, if it need not be to nearest.
    pub rounding: Option<Term>,
    /// The operands of the lane, on which its choices may depend.
    operands: &'a [Term],
}

impl<'a> Floats<'a> {
    pub fn new(step: &Step<'a>, operands: &'a [Term]) -> Self {
        let (machine, world) = (step.machine, step.machine.world);
        let may_flush = !machine.options.other_readings.contains(&Contested::InputFlush);
        let is_lowered = machine.choices.side == Side::After
            || world.stance == Stance::AsTargetRunsBoth
            || world.stance == Stance::ForProofWithRewrites && may_flush;
        let on_hardware = step.function.dialect == Dialect::Machine || is_lowered && !machine.options.after_is_language;
        let hardware = world.target.filter(|_| on_hardware);
        Floats {
            g: step.g,
            machine,
            mode: &step.function.mode,
            hardware,
            flags: step.inst.flags,
            rounding: step.rounding,
            operands,
        }
    }

    /// As the target's hardware does it, whichever side this is.
    pub fn on_hardware(self) -> Self {
        Floats { hardware: self.machine.world.target, ..self }
    }

    /// With every freedom of the language, as suits a library call or a long expansion.
    pub fn in_software(self) -> Self {
        Floats { hardware: None, ..self }
    }

    /// For `ldexp`, `frexp` and `round`, which CPUs leave to a library.
    pub fn for_scaling(self) -> Self {
        Floats { hardware: self.hardware.filter(|target| !target.scales_in_software), ..self }
    }

    /// For a generic operation: in software if the target has no instruction for it.
    pub fn as_lowered(self, op: Op, [from, to]: [Format; 2]) -> Self {
        Floats { hardware: self.hardware.filter(|target| !target.expands(op, from, to)), ..self }
    }

    /// What `compute` gives in the rounding mode that is in force.
    pub fn in_mode(self, compute: impl Fn(Rounding) -> Term) -> Term {
        let (g, nearest) = (self.g, compute(Rounding::NearestEven));
        let Some(mode) = self.rounding else { return nearest };
        Rounding::ALL[1..].iter().fold(nearest, |other, rounding| match g.equals(mode, *rounding as u64) {
            Term::FALSE => other,
            is_it => g.ite(is_it, compute(*rounding), other),
        })
    }

    /// A free truth value.
    pub fn choice(self) -> Term {
        self.machine.choices.in_operation(self.operands, 1)
    }

    /// A choice that the hardware makes in a way that is not confirmed.
    fn unconfirmed_choice(self, question: &'static str) -> Term {
        let (world, choices) = (self.machine.world, &self.machine.choices);
        world.open_questions.borrow_mut().extend((choices.side == Side::After).then_some(question));
        if world.stance.is_lenient() { choices.by_before_side(self.operands, 1) } else { self.choice() }
    }

    /// How arithmetic flushes.
    pub fn flush(self, format: Format) -> Flush {
        match self.hardware {
            Some(target) if can_flush(target, format) => Flush::Must,
            Some(_) => Flush::Unconfirmed,
            None => Flush::May,
        }
    }

    /// How a conversion flushes the end that has this format.
    pub fn conversion_flush(self, format: Format) -> Flush {
        let keeps = format == Format::Half && self.hardware.is_some_and(|target| target.converts_half_unflushed);
        if keeps { Flush::Never } else { self.flush(format) }
    }

    /// Two dynamic modes are the same only where one bit of the target sets both.
    fn dynamic_mode(self, format: Format, is_input: bool) -> [Term; 2] {
        let is_set = |mode: &FpMode, (format, is_input): (Format, bool)| {
            (if is_input { mode.denormals(format).input } else { mode.denormals(format).output }) != Denormals::Kept
        };
        let leader = self.machine.world.target.into_iter().flat_map(|target| target.modes).find_map(|bit| {
            let mut mode = FpMode::default();
            bit.set(&mut mode, true);
            let mut all = Format::ALL.into_iter().flat_map(|format| [(format, true), (format, false)]);
            all.find(|other| is_set(&mode, *other)).filter(|_| is_set(&mode, (format, is_input)))
        });
        let (format, is_input) = leader.unwrap_or((format, is_input));
        self.machine.world.dynamic_mode(self.g, format, is_input)
    }

    /// `a` as a zero if `is_tiny` and the mode flushes.
    fn flushed(self, format: Format, is_input: bool, flush: Flush, a: Term, is_tiny: impl FnOnce() -> Term) -> Term {
        let (g, modes) = (self.g, self.mode.denormals(format));
        let mode = if is_input { modes.input } else { modes.output };
        let [flushes, positive] = match mode {
            _ if flush == Flush::Never => return a,
            Denormals::Kept => return a,
            Denormals::Dynamic => self.dynamic_mode(format, is_input),
            _ => [Term::TRUE, g.truth(mode == Denormals::PositiveZero)],
        };
        let applies = g.and(flushes, is_tiny());
        if applies == Term::FALSE {
            return a;
        }
        let zero = g.with_sign(g.and_not(g.sign(a), positive), g.like(a, 0));
        let taken = match flush {
            // No control register has this mode.
            Flush::Must if mode == Denormals::PositiveZero && self.hardware.is_some() => {
                self.unconfirmed_choice("what the target does in the mode positive-zero")
            }
            Flush::May => self.choice(),
            Flush::Unconfirmed => self.unconfirmed_choice("whether this operation flushes denormals on the target"),
            _ => Term::TRUE,
        };
        g.ite(applies, g.ite(taken, zero, a), a)
    }

    pub fn flushed_input(self, format: Format, flush: Flush, a: Term) -> Term {
        let mode = self.mode.denormals(format).input;
        let must =
            flush == Flush::May && mode != Denormals::Kept && self.machine.reads_otherwise(Contested::InputFlush);
        self.flushed(format, true, if must { Flush::Must } else { flush }, a, || self.g.is_denormal(format, a))
    }

    /// Flushes a result that needed no rounding.
    pub fn flushed_output(self, format: Format, flush: Flush, a: Term) -> Term {
        self.flushed(format, false, flush, a, || self.g.is_denormal(format, a))
    }

    /// An operand as arithmetic sees it.
    pub fn operand(self, format: Format, a: Term) -> Term {
        self.flushed_input(format, self.flush(format), self.g.numeric(format, a))
    }

    /// Rounds and flushes. A result that rounds up to the least normal may still count as tiny.
    pub fn rounded(self, op: FloatOp, format: Format, args: &[Term]) -> Term {
        self.rounded_with(self.flush(format), op, format, args)
    }

    pub fn rounded_with(self, flush: Flush, op: FloatOp, format: Format, args: &[Term]) -> Term {
        let g = self.g;
        let result = match self.rounding {
            Some(_) if op == FloatOp::Sqrt => self.in_mode(|rounding| root(g, format, rounding, args[0])),
            Some(_) => self.in_mode(|rounding| g.arithmetic(op, format, rounding, args)),
            None => self.nearest(op, format, args),
        };
        let is_below = |term, bound: u64| g.below(g.magnitude(term), bound);
        let exact_is_tiny = || is_below(g.arithmetic(op, format, Rounding::TowardZero, args), format.min_normal());
        let rounded_is_tiny = || {
            let twice = |index: usize, a: Term| match op {
                _ if index == 1 => a,
                FloatOp::Convert(from) => g.arithmetic(FloatOp::Add, from, Rounding::NearestEven, &[a, a]),
                _ => g.arithmetic(FloatOp::Add, format, Rounding::NearestEven, &[a, a]),
            };
            let doubled: Vec<Term> = args.iter().enumerate().map(|(index, arg)| twice(index, *arg)).collect();
            is_below(g.arithmetic(op, format, Rounding::NearestEven, &doubled), 2 * format.min_normal())
        };
        let rounded_up_from_tiny = || match self.hardware.map(|target| target.tininess) {
            _ if !matches!(op, FloatOp::Mul | FloatOp::Div | FloatOp::Fma | FloatOp::Scale | FloatOp::Convert(_)) => {
                Term::FALSE
            }
            None | Some(Tininess::BeforeRounding) => exact_is_tiny(),
            Some(Tininess::AfterRounding) => rounded_is_tiny(),
            Some(Tininess::Unconfirmed) => {
                g.and(exact_is_tiny(), self.unconfirmed_choice("when the target counts a result as tiny"))
            }
        };
        let is_tiny = || {
            let is_least_normal = g.equals(g.magnitude(result), format.min_normal());
            g.or(g.is_denormal(format, result), g.and(is_least_normal, rounded_up_from_tiny()))
        };
        self.flushed(format, false, if g.is_never_tiny(format, result) { Flush::Never } else { flush }, result, is_tiny)
    }

    /// Whether AMDGPU's IEEE mode is on, as it always is on gfx12.
    pub fn ieee_mode(self) -> bool {
        self.mode.ieee || self.machine.world.target.is_some_and(|target| target.mode_bit("ieee").is_none())
    }

    /// `number`, or if that is a NaN, the one that an operation on `operands` gives.
    pub fn or_nan(self, format: Format, number: Term, operands: &[Term]) -> Term {
        match self.g.is_nan(format, number) {
            Term::FALSE => number,
            _ => self.g.with_nan(format, number, self.nan(format, operands, false)),
        }
    }

    /// The NaN that an operation on `operands` gives, if it gives one. They have the result's format.
    pub fn nan(self, format: Format, operands: &[Term], must_quiet: bool) -> Term {
        let g = self.g;
        let default = g.word(format.width(), format.quiet_nan());
        let first = |test: &dyn Fn(Term) -> Term, otherwise| {
            operands
                .iter()
                .rev()
                .fold(otherwise, |later, operand| g.ite(test(*operand), g.quieted(format, *operand), later))
        };
        let unconfirmed = || self.unconfirmed_choice("which NaN the target returns");
        match self.hardware.map(|target| target.nans) {
            None => self.any_nan(format, operands, must_quiet, &|| self.choice()),
            Some(NanRule::FirstOperand) => g.first_nan(format, operands, format.quiet_nan() | format.sign_mask()),
            Some(NanRule::FirstOrPositive) => g.first_nan(format, operands, format.quiet_nan()),
            Some(NanRule::Canonical) => default,
            Some(NanRule::SignalingFirst) if self.mode.default_nan => default,
            Some(NanRule::SignalingFirst) => {
                first(&|a| g.is_signaling(format, a), first(&|a| g.is_nan(format, a), default))
            }
            Some(NanRule::QuietInIeeeMode) => {
                self.any_nan(format, operands, must_quiet || self.ieee_mode(), &unconfirmed)
            }
            Some(_) => self.any_nan(format, operands, must_quiet, &unconfirmed),
        }
    }

    /// Either sign, and no payload or that of a NaN operand, quieted or not.
    fn any_nan(self, format: Format, operands: &[Term], must_quiet: bool, choice: &dyn Fn() -> Term) -> Term {
        let (g, bits) = (self.g, format.fraction_bits());
        let quiet = g.word(bits, format.quiet_bit());
        let mut operands: Vec<Term> =
            operands.iter().copied().filter(|a| g.is_nan(format, *a) != Term::FALSE).collect();
        // The set is the same in any order, and one order lets commuted operations meet.
        operands.sort_by_key(|operand| g.node(g.extract(*operand, 0, bits)).skeleton);
        let fraction = operands.iter().fold(quiet, |other, operand| {
            let (is_nan, own) = (g.is_nan(format, *operand), g.extract(*operand, 0, bits));
            let or_else = |fraction, other| g.ite(choice(), g.ite(is_nan, fraction, quiet), other);
            or_else(g.or(own, quiet), if must_quiet { other } else { or_else(own, other) })
        });
        g.join([fraction, g.word(format.exponent_bits(), u64::MAX), choice()])
    }
}
