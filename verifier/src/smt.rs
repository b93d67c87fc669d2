//! Writes terms as SMT-LIB, and asks Z3. A term one bit wide is a `Bool`.

use crate::Reason;
use crate::worker::{self, Logic, Query, Reply};
use laneproof_interp::engine::Values;
use laneproof_ir::{Bits, Format};
use laneproof_term::{FloatOp, Graph, Prim, Role, Roles, Rounding, Term};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

pub enum Answer {
    Unsatisfiable,
    Satisfiable(Values),
    Unknown(Reason),
}

pub struct Solver<'a> {
    pub deadline: Instant,
    pub dump: Option<&'a Path>,
}

impl Solver<'_> {
    /// A solver with one of this many `parts` of the time that is left.
    pub(crate) fn with_share(&self, parts: u32) -> Self {
        let now = Instant::now();
        Solver { deadline: now + self.deadline.saturating_duration_since(now) / parts, ..*self }
    }

    /// A solver with all but one of this many `parts` of the time that is left.
    pub(crate) fn without_share(&self, parts: u32) -> Self {
        Solver { deadline: self.deadline - self.deadline.saturating_duration_since(Instant::now()) / parts, ..*self }
    }

    /// Whether some values make `formula` true, which reads no memory.
    pub fn satisfy(&self, g: &Graph, formula: Term, effort: u32) -> Answer {
        let needs = |term: Term| match g.node(term).prim {
            Prim::Float(..) => Logic::Floats,
            Prim::Mul | Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem => Logic::Bits,
            _ => Logic::Linear,
        };
        let logic = g.walk(&[formula], |_| true).into_iter().map(needs).max().unwrap_or(Logic::Linear);
        self.ask(g, logic, &g.variables(&[formula], Roles::ALL), &written(g, formula), effort)
    }

    /// As [`Solver::satisfy`], without Z3 where that can be done.
    pub(crate) fn satisfy_soon(&self, g: &Graph, formula: Term, effort: u32) -> Answer {
        let circuit = self.dump.is_none().then(|| crate::circuit::satisfy(g, formula, self.with_share(2).deadline));
        match circuit.flatten() {
            Some(values) => values.map_or(Answer::Unsatisfiable, Answer::Satisfiable),
            None => self.satisfy(g, formula, effort),
        }
    }

    /// Looks for inputs and once-per-run choices of the after side on which `holds` fails, with quantifiers.
    pub(crate) fn refute(&self, g: &Graph, holds: Term) -> Answer {
        let vars = |role: Role| g.variables(&[holds], role.set());
        let mut text = written(g, g.not(holds));
        let mut free = [vars(Role::Input), vars(Role::AfterOnce)].concat();
        for (role, quantifier) in
            [(Role::BeforePerUse, "forall"), (Role::AfterPerUse, "exists"), (Role::BeforeOnce, "forall")]
        {
            let bound: String =
                vars(role).iter().map(|var| format!("({} {})", name(g, *var), sort(g.width(*var)))).collect();
            if role == Role::AfterPerUse && vars(Role::BeforeOnce).is_empty() {
                free.extend(vars(role));
            } else if !bound.is_empty() {
                text = format!("({quantifier} ({bound})\n{text})");
            }
        }
        self.ask(g, Logic::Quantified, &free, &text, 0)
    }

    pub(crate) fn send(&self, logic: Logic, text: String, variables: Vec<(String, u32)>, effort: u32) -> Reply {
        if let Some(folder) = self.dump {
            static WRITTEN: AtomicUsize = AtomicUsize::new(0);
            let path = folder.join(format!("{:06}.smt2", WRITTEN.fetch_add(1, Ordering::Relaxed)));
            if let Err(error) = std::fs::write(&path, format!("{text}(check-sat)\n")) {
                return Reply::Unknown(Reason::open_question(format!("cannot write {}: {error}", path.display())));
            }
        }
        worker::ask(&Query { logic, text, variables, effort }, self.deadline)
    }

    fn ask(&self, g: &Graph, logic: Logic, vars: &[Term], assertion: &str, effort: u32) -> Answer {
        let variables: Vec<(String, u32)> = vars.iter().map(|var| (name(g, *var), g.width(*var))).collect();
        let declarations: String =
            variables.iter().map(|(name, width)| format!("(declare-const {name} {})\n", sort(*width))).collect();
        match self.send(logic, format!("{declarations}(assert\n{assertion})\n"), variables, effort) {
            Reply::Unsatisfiable => Answer::Unsatisfiable,
            Reply::Unknown(reason) => Answer::Unknown(reason),
            Reply::Satisfiable(texts) => {
                let values =
                    vars.iter().zip(&texts).map(|(var, text)| Some((*var, value(text)?.resize(g.width(*var)))));
                values.collect::<Option<Values>>().map_or(
                    Answer::Unknown(Reason::open_question("the solver's model is unreadable")),
                    Answer::Satisfiable,
                )
            }
        }
    }
}

/// `root`, with a name bound to each term under it.
fn written(g: &Graph, root: Term) -> String {
    let terms = g.walk(&[root], |term| !g.node(term).args().is_empty());
    let bindings: String =
        terms.iter().map(|term| format!("(let (({} {}))\n", name(g, *term), expression(g, *term))).collect();
    format!("{bindings}{}{}", name(g, root), ")".repeat(terms.len()))
}

fn value(text: &str) -> Option<Bits> {
    match (text.strip_prefix("#x"), text.strip_prefix("#b")) {
        (Some(digits), _) => Bits::parse(digits, 16),
        (_, Some(digits)) => Bits::parse(digits, 2),
        _ => text.parse().ok().map(Bits::from_bool),
    }
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".into() } else { format!("(_ BitVec {width})") }
}

fn name(g: &Graph, term: Term) -> String {
    match g.value(term) {
        Some(bits) if bits.width() == 1 => bits.is_ones().to_string(),
        Some(bits) => format!("(_ bv{} {})", bits.unsigned_decimal(), bits.width()),
        None => format!("t{}", term.index()),
    }
}

fn vector(g: &Graph, term: Term) -> String {
    if g.width(term) == 1 { format!("(ite {} #b1 #b0)", name(g, term)) } else { name(g, term) }
}

fn expression(g: &Graph, term: Term) -> String {
    let node = g.node(term);
    let applied = |operator: &str, spell: fn(&Graph, Term) -> String| {
        node.args().iter().fold(format!("({operator}"), |text, arg| text + " " + &spell(g, *arg)) + ")"
    };
    let operator = match (node.prim, node.width) {
        (Prim::Not, 1) => return applied("not", name),
        (Prim::And, 1) => return applied("and", name),
        (Prim::Or, 1) => return applied("or", name),
        (Prim::Xor, 1) => return applied("xor", name),
        (Prim::Eq, _) => return applied("=", name),
        (Prim::Ite | Prim::WithNan(_) | Prim::Choice, _) => return applied("ite", name),
        (Prim::Ult, _) => return applied("bvult", vector),
        (Prim::Slt, _) => return applied("bvslt", vector),
        (Prim::Float(op, format, rounding), _) => return float(g, op, format, rounding, node.args()),
        (Prim::Extract(low), width) => format!("(_ extract {} {low})", low + width - 1),
        (Prim::SignExtend, width) => format!("(_ sign_extend {})", width - g.width(node.args()[0])),
        (Prim::Concat, _) => "concat".into(),
        // The other primitives have SMT-LIB's names.
        (prim, _) => format!("bv{prim:?}").to_lowercase(),
    };
    if node.width == 1 { format!("(= {} #b1)", applied(&operator, vector)) } else { applied(&operator, vector) }
}

fn float(g: &Graph, op: FloatOp, format: Format, rounding: Rounding, args: &[Term]) -> String {
    let to = |format: Format| format!("(_ to_fp {} {})", format.exponent_bits(), format.fraction_bits() + 1);
    let read = |format: Format, index: usize| format!("({} {})", to(format), name(g, args[index.min(args.len() - 1)]));
    let (a, b, c) = (read(format, 0), read(format, 1), read(format, 2));
    let mode = ["RNE", "RNA", "RTZ", "RTP", "RTN"][rounding as usize];
    let (precision, own) = (format.fraction_bits() + 1, to(format));
    let result = match op {
        FloatOp::Add => format!("(fp.add {mode} {a} {b})"),
        FloatOp::Mul => format!("(fp.mul {mode} {a} {b})"),
        FloatOp::Div => format!("(fp.div {mode} {a} {b})"),
        FloatOp::Fma => format!("(fp.fma {mode} {a} {b} {c})"),
        FloatOp::Sqrt => format!("(fp.sqrt RNE {a})"),
        FloatOp::ToIntegral => format!("(fp.roundToIntegral {mode} {a})"),
        // IEEE's remainder rounds the quotient to nearest, and fmod toward zero.
        FloatOp::Rem => format!(
            "(let ((r (fp.rem (fp.abs {a}) (fp.abs {b})))) (let ((m (fp.abs (ite (fp.lt r (_ +zero {} {precision})) \
             (fp.add RNE r (fp.abs {b})) r)))) (ite (fp.isNegative {a}) (fp.neg m) m)))",
            format.exponent_bits()
        ),
        // With fifteen exponent bits the product is exact.
        FloatOp::Scale => {
            let exponent = format!("((_ extract 14 0) (bvadd {} (_ bv16383 16)))", name(g, args[1]));
            let power = format!("(fp #b0 {exponent} (_ bv0 {}))", precision - 1);
            format!("({own} {mode} (fp.mul RNE ((_ to_fp 15 {precision}) RNE {a}) {power}))")
        }
        FloatOp::Convert(from) => format!("({own} {mode} {})", read(from, 0)),
        FloatOp::FromSigned => format!("({own} {mode} ((_ sign_extend 1) {}))", vector(g, args[0])),
        FloatOp::FromUnsigned => format!("({own} {mode} ((_ zero_extend 1) {}))", vector(g, args[0])),
    };
    format!("(let ((f {result})) (ite (fp.isNaN f) (_ bv{} {}) (fp.to_ieee_bv f)))", format.quiet_nan(), format.width())
}
