//! Gives functions that read and write physical registers one list of parameters and comparable results.

use crate::address::allow_widening;
use crate::registers::{Registers, Span};
use crate::sets::ANY_REGISTERS as ANY;
use laneproof_ir::formula::{Builder, Expander, Piece, int_like, lane_width};
use laneproof_ir::{Dialect, Error, Function, Operand, Output, Param, ParamKind, Result, Scalar, Type};

fn span_of(param: &Param) -> Span {
    ANY.holding(&param.name, param.ty.width())
}

/// One parameter for each run of overlapping registers. A pointer type wins, then a float type.
fn covering<'f>(params: impl Iterator<Item = &'f Param>) -> Vec<Param> {
    let mut params: Vec<&Param> = params.collect();
    params.sort_by_cached_key(|param| (span_of(param).file, span_of(param).low));
    let mut runs: Vec<(Span, Vec<&Param>)> = Vec::new();
    for param in params {
        let span = span_of(param);
        match runs.last_mut().filter(|(run, _)| run.file == span.file && span.low < run.end()) {
            Some((run, members)) => {
                run.width = run.width.max(span.end() - run.low);
                members.push(param);
            }
            None => runs.push((span, vec![param])),
        }
    }
    let cover = |(run, members): (Span, Vec<&Param>)| {
        let whole = members.into_iter().filter(|param| span_of(param) == run);
        let best = whole.min_by_key(|param| (!param.ty.is_pointer(), param.ty.format().is_none()));
        best.cloned().unwrap_or_else(|| Param {
            name: ANY.name_of(&run),
            ty: Type::int(run.width),
            attrs: Default::default(),
            kind: ParamKind::Register,
        })
    };
    runs.into_iter().map(cover).collect()
}

fn with_parameters(function: &Function, params: &[Param]) -> Result<Function> {
    let mut builder = Builder::new(Function::default());
    (builder.at, builder.function.params) = (function.at, params.to_vec());
    let mut arguments = Vec::new();
    for old in &function.params {
        let span = span_of(old);
        let index = params.iter().position(|new| span_of(new).contains(&span)).expect("the parameters cover it");
        let bits = builder.slice(&Operand::Param(index), span.low - span_of(&params[index]).low, &old.ty)?;
        let argument = builder.cast(&bits, &old.ty)?;
        if builder.ty(&argument) != old.ty {
            return Err(builder.unsupported(format!("a pointer in {}, which overlaps another value", old.name)));
        }
        arguments.push(argument);
    }
    let (mut rebuilt, added) = (function.clone(), builder.function.body.len());
    for operand in rebuilt.operands_mut() {
        match operand {
            Operand::Param(index) => *operand = arguments[*index].clone(),
            Operand::Inst(index) => *index += added,
            Operand::Const(_) => {}
        }
    }
    rebuilt.params = builder.function.params;
    rebuilt.body.splice(0..0, builder.function.body);
    rebuilt.blocks.iter_mut().for_each(|block| block.end += added);
    Ok(rebuilt)
}

fn refuse_unknown_overlaps(functions: &[&Function]) -> Result<()> {
    let params = functions.iter().flat_map(|function| &function.params).map(|param| &param.name[..]);
    let results = functions.iter().flat_map(|function| &function.results).map(|output| &output.name[..]);
    match ANY.unknown_overlap(params.chain(results)) {
        Some([one, other]) => {
            Err(Error::unsupported(functions[0].at, format!("both {one} and {other}, which overlap")))
        }
        None => Ok(()),
    }
}

/// Replaces parameters that overlap by one that covers them.
pub fn merge_overlaps(function: &Function) -> Result<Function> {
    refuse_unknown_overlaps(&[function])?;
    with_parameters(function, &covering(function.params.iter()))
}

/// The type with lanes so fine that a poison lane of either side spoils no other.
fn common_type(before: &Type, lanes: impl Iterator<Item = Type> + Clone) -> Type {
    let gcd = |mut a: u32, mut b: u32| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    if lanes.clone().all(|ty| ty == *before) {
        return before.clone();
    }
    let width = lanes.clone().map(|ty| lane_width(&ty)).fold(lane_width(before), gcd);
    let mut elements = std::iter::once(before.clone()).chain(lanes).filter_map(|ty| ty.element());
    let float = elements.find(|lane| lane.format().is_some() && lane.width() == width);
    let count = before.width() / width;
    Type::shaped((count > 1).then_some(count), float.unwrap_or(Scalar::Int(width)))
}

/// Gives `before` and `after` the same parameters and the same result types.
///
/// The results are those of `before`. Where `after` does not write one, the register keeps what it held on entry.
pub fn share_parameters(before: &mut Function, after: &mut Function) -> Result<()> {
    // Selected instructions have the parameters of their IR function.
    if [before.dialect, after.dialect] == [Dialect::Machine; 2] && before.params == after.params {
        return Ok(());
    }
    if let Some(param) = before.params.iter().chain(&after.params).find(|param| param.kind != ParamKind::Register) {
        return Err(Error::invalid(before.at, format!("the parameter %{} is no physical register", param.name)));
    }
    refuse_unknown_overlaps(&[before, after])?;
    let (mut old, mut new) = (Builder::new(before.clone()), Builder::new(after.clone()));
    (old.at.line, new.at.line) = (before.return_line, after.return_line);
    let mut written = Registers::default();
    for output in std::mem::take(&mut new.function.results) {
        written.write(&ANY, &new, &output.name, &output.value);
    }
    for Output { name, value } in std::mem::take(&mut old.function.results) {
        let mut pieces = Vec::new();
        for part in written.read(&ANY.holding(&name, old.ty(&value).width())) {
            pieces.push(match part {
                Ok(piece) => piece,
                Err(gap) if name.starts_with('$') => {
                    let whole = ANY.with_lower_bits(&gap);
                    let value = new.function.add_register(ANY.name_of(&gap), Type::int(whole.width));
                    Piece { value, low: gap.low - whole.low, width: gap.width }
                }
                Err(_) => return Err(new.invalid(format!("the result `{name}` is missing or has another size"))),
            });
        }
        let types: Vec<Type> = pieces.iter().map(|piece| new.ty(&piece.value)).collect();
        let mut ty = common_type(&old.ty(&value), types.into_iter());
        // A register holds an address, not which object it belongs to.
        if ty.is_pointer() {
            ty = int_like(&ty);
        }
        let whole = vec![old.whole(&value)];
        for (builder, pieces) in [(&mut old, whole), (&mut new, pieces)] {
            let bits = builder.operation(|builder| Ok(vec![builder.assemble(&pieces, &ty)?]))?;
            let value = builder.cast(&bits[0], &ty)?;
            builder.function.results.push(Output { name: name.clone(), value });
        }
    }
    for function in [&mut old.function, &mut new.function] {
        function.blocks.last_mut().into_iter().for_each(|last| last.end = function.body.len());
    }
    let params = covering(old.function.params.iter().chain(&new.function.params));
    (*before, *after) = (with_parameters(&old.function, &params)?, with_parameters(&new.function, &params)?);
    allow_widening(before, after);
    Ok(())
}
