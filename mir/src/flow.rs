//! Reads the blocks of a function in order, and joins them with phis: those of the text, and those that physical
//! registers need.

use crate::blocks::{Block, End};
use crate::frame::Frame;
use crate::provenance::find_objects;
use crate::registers::{Registers, Span};
use crate::text::syntax::{Statement, Word};
use laneproof_ir::arrange::{Draft, DraftBlock};
use laneproof_ir::formula::{Builder, int_like};
use laneproof_ir::{Constant, Error, Exit, Function, Inst, Lane, Op, Operand, Output, Result, Type};

/// What gives the instructions of a body their meaning.
pub trait Reader<'t> {
    fn frame(&mut self) -> &mut Frame;
    /// Any instruction but a phi or a branch.
    fn statement(&mut self, statement: &Statement<'t>) -> Result<()>;
    /// Whether a conditional branch is taken, as an `i1`.
    fn condition(&mut self, branch: &Statement<'t>) -> Result<Operand>;
    /// Defines the result of a phi as what [`placeholder`] makes, and returns that.
    fn phi(&mut self, phi: &Statement<'t>) -> Result<Operand>;
    /// An operand of a phi, as a value of exactly the type `ty`.
    fn incoming(&mut self, word: &Word<'t>, ty: &Type) -> Result<Operand>;
}

/// A phi that gets its operands once all blocks are read.
pub fn placeholder(builder: &mut Builder, ty: Type) -> Operand {
    let mut phi = Inst::new(Op::Phi, ty, Vec::new());
    phi.line = builder.at.line;
    builder.function.body.push(phi);
    Operand::Inst(builder.function.body.len() - 1)
}

enum Source<'b, 't> {
    Phi(&'b Statement<'t>),
    Register(Span),
}

/// A function whose blocks are read, but for what it returns.
pub struct Flow<'b, 't> {
    blocks: &'b [Block<'t>],
    drafts: Vec<DraftBlock>,
    /// What the registers hold at the end of each block but the current one.
    registers: Vec<Registers>,
    current: usize,
    /// How many instructions have been given to a block.
    placed: usize,
}

impl<'b, 't> Flow<'b, 't> {
    /// What the frame has built so far goes into the first block.
    pub fn read(reader: &mut impl Reader<'t>, blocks: &'b [Block<'t>]) -> Result<Self> {
        let drafts = blocks.iter().map(|block| DraftBlock::new(format!("bb.{}", block.label), Exit::Return)).collect();
        let mut flow =
            Flow { blocks, drafts, registers: vec![Registers::default(); blocks.len()], current: 0, placed: 0 };
        let mut phis = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            flow.go_to(reader.frame(), index);
            let joined = flow.join_registers(reader.frame());
            phis.extend(joined.into_iter().map(|(phi, span)| (index, phi, Source::Register(span))));
            for statement in &block.statements {
                reader.frame().builder.at = statement.at;
                match statement.is_phi() {
                    true => phis.push((index, reader.phi(statement)?, Source::Phi(statement))),
                    false => reader.statement(statement)?,
                }
            }
            flow.drafts[index].exit = match &block.end {
                End::Jump(target) => Exit::Jump(*target),
                End::Branch { test, taken, otherwise } => {
                    reader.frame().builder.at = test.at;
                    Exit::Branch { condition: reader.condition(test)?, if_true: *taken, if_false: *otherwise }
                }
                End::Return(statement) => {
                    reader.frame().builder.at = statement.at;
                    reader.statement(statement).map(|()| Exit::Return)?
                }
                // LLVM's tests leave the return out.
                End::Open if !reader.frame().has_convention => Exit::Return,
                End::Open => Exit::Unreachable,
            };
            flow.drafts[index].line = reader.frame().builder.at.line;
        }
        phis.into_iter().try_for_each(|(block, phi, source)| flow.fill(reader, block, &phi, &source))?;
        Ok(flow)
    }

    fn place(&mut self, builder: &Builder) {
        self.drafts[self.current].insts.extend(self.placed..builder.function.body.len());
        self.placed = builder.function.body.len();
    }

    /// Makes what is built next go to the end of `block`.
    fn go_to(&mut self, frame: &mut Frame, block: usize) {
        self.place(&frame.builder);
        if block != self.current {
            self.registers[self.current] = std::mem::take(&mut frame.registers);
            frame.registers = std::mem::take(&mut self.registers[block]);
            frame.builder.leave_block();
            self.current = block;
        }
    }

    /// Gives the current block the registers that those before it leave. Returns a phi for each span that differs.
    fn join_registers(&mut self, frame: &mut Frame) -> Vec<(Operand, Span)> {
        let sources = &self.blocks[self.current].sources;
        let (earlier, later) = sources.split_at(sources.partition_point(|source| *source < self.current));
        let Some(first) = earlier.first().map(|first| &self.registers[*first]) else { return Vec::new() };
        frame.registers = first.clone();
        if sources.len() == 1 {
            return Vec::new();
        }
        let in_loop = if later.is_empty() { &[] } else { &self.blocks[self.current..] };
        let statements = in_loop.iter().flat_map(Block::all_statements);
        let defs = statements.flat_map(|it| it.defs.iter().chain(&it.implicit_defs)).filter_map(Word::register);
        let changed = defs.filter_map(|def| (frame.set.span)(def.name));
        let changed: Vec<Span> = changed.map(|span| (frame.set.cleared)(&span).unwrap_or(span)).collect();
        let spans = earlier.iter().flat_map(|source| self.registers[*source].spans()).chain(changed.iter().cloned());
        let mut cuts: Vec<_> =
            spans.flat_map(|span| [(span.file.clone(), span.end()), (span.file, span.low)]).collect();
        cuts.sort();
        cuts.dedup();
        let mut phis = Vec::new();
        for pair in cuts.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let span = Span::new(&pair[0].0, pair[0].1, pair[1].1 - pair[0].1);
            let held = first.read(&span);
            let differs = earlier.iter().any(|source| self.registers[*source].read(&span) != held);
            if differs || changed.iter().any(|written| written.contains(&span)) {
                let like = held[0].as_ref().ok().map(|piece| int_like(&frame.builder.ty(&piece.value)));
                let ty = like.filter(|ty| ty.width() == span.width).unwrap_or(Type::int(span.width));
                let phi = placeholder(&mut frame.builder, ty);
                frame.registers.set(&span, frame.builder.whole(&phi));
                phis.push((phi, span));
            }
        }
        phis
    }

    fn fill(
        &mut self,
        reader: &mut impl Reader<'t>,
        block: usize,
        phi: &Operand,
        source: &Source<'b, 't>,
    ) -> Result<()> {
        let (ty, sources) = (reader.frame().builder.ty(phi), &self.blocks[block].sources);
        let mut args = Vec::new();
        for from in sources {
            self.go_to(reader.frame(), *from);
            args.push(match source {
                Source::Register(span) => {
                    let bits = reader.frame().read_once(span, &ty)?;
                    reader.frame().builder.cast(&bits, &ty)?
                }
                Source::Phi(phi) => {
                    let label = self.blocks[*from].label;
                    let entry = phi.args.chunks_exact(2).find(|entry| entry[1].block() == Some(label));
                    let missing = || Error::invalid(phi.at, format!("this phi has no value for %bb.{label}"));
                    reader.frame().builder.at = phi.at;
                    reader.incoming(&entry.ok_or_else(missing)?[0], &ty)?
                }
            });
        }
        let Operand::Inst(index) = phi else { unreachable!("a placeholder is an instruction") };
        let inst = &mut reader.frame().builder.function.body[*index];
        (inst.args, inst.incoming) = (args, sources.clone());
        Ok(())
    }

    /// The function. `results` runs at each return, and gives values of the types `types` there.
    pub fn finish(
        mut self,
        mut frame: Frame,
        types: Vec<(String, Type)>,
        results: impl Fn(&mut Frame, Option<&Statement<'t>>) -> Result<Vec<Operand>>,
    ) -> Result<Function> {
        for (index, block) in self.blocks.iter().enumerate() {
            if self.drafts[index].exit == Exit::Return {
                self.go_to(&mut frame, index);
                let exit = block.exit();
                frame.builder.at = exit.map_or(frame.builder.at, |exit| exit.at);
                self.drafts[index].returned = results(&mut frame, exit)?;
            }
        }
        self.place(&frame.builder);
        let Frame { mut builder, memory, refusals, .. } = frame;
        let output = |(name, ty)| Output { name, value: Constant::splat(ty, Lane::Poison).into() };
        builder.function.results = types.into_iter().map(output).collect();
        find_objects(&mut builder, &mut self.drafts, memory.other_pointers, memory.shared_spaces)?;
        for block in &mut self.drafts {
            block.insts.sort_by_key(|index| builder.function.body[*index].op != Op::Phi);
        }
        let function = Builder::new(Draft { function: builder.function, blocks: self.drafts }.arrange()?).finish();
        let refusal =
            function.body.iter().find_map(|inst| refusals.get(inst.name.strip_prefix('$')?.parse::<usize>().ok()?));
        refusal.cloned().map_or(Ok(function), Err)
    }
}
