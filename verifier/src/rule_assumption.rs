//! The assumptions that may rescue a refuted rule.

use laneproof_interp::Options;
use laneproof_ir::rule::Rewrite;
use laneproof_ir::{Constant, DenormalMode, Flags, Format, Inst, Op, Operand, Scalar, Target, Type, class};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// The flag is on every floating-point instruction of the before side.
    Nsz,
    Nnan,
    /// No input is a signaling NaN, or an undef that could be read as one.
    NoSignalingNans,
    NoPoison,
    NoUndef,
    LittleEndian,
    DenormalsOn,
}

impl Assumption {
    pub const ALL: &[Assumption] = {
        use Assumption::*;
        &[Nsz, Nnan, NoSignalingNans, NoPoison, NoUndef, LittleEndian, DenormalsOn]
    };

    pub fn name(self) -> &'static str {
        ["nsz", "nnan", "no signaling NaNs", "no poison", "no undef", "little-endian", "denormals on"][self as usize]
    }

    /// The options under the assumption; `None` if they grant it already.
    pub(crate) fn options(self, options: &Options) -> Option<Options> {
        let mut options = options.clone();
        let is_new = match self {
            Assumption::NoPoison => std::mem::take(&mut options.poison_input),
            Assumption::NoUndef => std::mem::take(&mut options.undef_input),
            Assumption::LittleEndian => {
                options.target = Some(Target::parse(options.target?.name.strip_suffix("_be")?).ok()?);
                true
            }
            _ => true,
        };
        is_new.then_some(options)
    }

    /// The rewrite under the assumption; `None` if that rules its mode out.
    pub(crate) fn applied(self, mut rewrite: Rewrite) -> Option<Rewrite> {
        let flushes = Format::ALL.iter().any(|format| rewrite.before.mode.denormals(*format) != DenormalMode::KEPT);
        match self {
            Assumption::Nsz => add_flag(&mut rewrite, Flags::NSZ),
            Assumption::Nnan => add_flag(&mut rewrite, Flags::NNAN),
            Assumption::NoSignalingNans => assume_quiet(&mut rewrite),
            Assumption::DenormalsOn if flushes => return None,
            _ => {}
        }
        Some(rewrite)
    }
}

fn add_flag(rewrite: &mut Rewrite, flag: Flags) {
    let function = &mut rewrite.before;
    for index in (0..function.body.len()).filter(|index| rewrite.pattern[*index]) {
        let inst = &function.body[index];
        let has_floats = inst.args.iter().any(|arg| function.type_of(arg).format().is_some());
        if inst.op.flags().contains(flag) && has_floats {
            function.body[index].flags |= flag;
        }
    }
}

fn assume_quiet(rewrite: &mut Rewrite) {
    let function = &mut rewrite.before;
    for (index, param) in function.params.clone().iter().enumerate().filter(|(_, it)| it.ty.format().is_some()) {
        let classes = Constant::int(Type::int(32), (class::ALL & !class::SIGNALING_NAN).into());
        let lanes = param.ty.with_element(Scalar::BOOL);
        let is_quiet = function.push(Inst::new(Op::IsFPClass, lanes, vec![Operand::Param(index), classes.into()]));
        let known = function.push(Inst::new(Op::Known, Type::BOOL, vec![is_quiet]));
        function.push(Inst::new(Op::Assume, Type::Void, vec![known.clone()]));
        rewrite.conditions.push(known);
    }
    rewrite.pattern.resize(function.body.len(), false);
}
