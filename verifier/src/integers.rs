//! States a formula in linear integer arithmetic, where division by a constant is as easy as the multiply and shift
//! that replace it. What is not linear becomes any number, so only "unsatisfiable" carries over.

use crate::smt::Solver;
use crate::worker::{Logic, Reply};
use laneproof_ir::Bits;
use laneproof_term::{Graph, Prim, Term};
use std::fmt::Write;

/// Z3's measure of work. Those that it proves take far less.
const EFFORT: u32 = 5_000_000;

impl Solver<'_> {
    /// Whether `formula` divides by a constant, and is thereby shown to be false.
    pub(crate) fn is_false_over_integers(&self, g: &Graph, formula: Term) -> bool {
        let divides = |term: &Term| {
            let node = g.node(*term);
            matches!(node.prim, Prim::UDiv | Prim::URem | Prim::SDiv | Prim::SRem)
                && node.width > 8
                && g.is_constant(node.args()[1])
        };
        g.walk(&[formula], |_| true).iter().any(divides)
            && matches!(self.send(Logic::Integers, over_integers(g, formula), Vec::new(), EFFORT), Reply::Unsatisfiable)
    }
}

fn power(exponent: u32) -> String {
    Bits::sign_bit(exponent + 1).unsigned_decimal()
}

/// A number that equals each term in as many bits as it has, with no wrapping where none is needed.
struct Numbers<'g> {
    g: &'g Graph,
    text: String,
    /// The quotients and remainders so far, by dividend and divisor.
    divisions: Vec<(String, String)>,
}

fn over_integers(g: &Graph, formula: Term) -> String {
    let mut numbers = Numbers { g, text: String::new(), divisions: Vec::new() };
    for term in g.walk(&[formula], |term| !g.is_constant(term)) {
        let (name, width) = (term.index(), g.width(term));
        let _ = match if width == 1 { numbers.truth(term) } else { numbers.number(term) } {
            Some(value) => {
                writeln!(numbers.text, "(define-const t{name} {} {value})", if width == 1 { "Bool" } else { "Int" })
            }
            None if width == 1 => writeln!(numbers.text, "(declare-const t{name} Bool)"),
            None => writeln!(
                numbers.text,
                "(declare-const t{name} Int)\n(assert (and (<= 0 t{name}) (< t{name} {})))",
                power(width)
            ),
        };
    }
    format!("{}(assert {})\n", numbers.text, numbers.holds(formula))
}

impl Numbers<'_> {
    fn holds(&self, term: Term) -> String {
        self.g.value(term).map_or_else(|| format!("t{}", term.index()), |bit| bit.is_ones().to_string())
    }

    /// The term, but for a multiple of two to the power of its width.
    fn loose(&self, term: Term) -> String {
        match self.g.value(term) {
            Some(bits) => bits.unsigned_decimal(),
            None if self.g.width(term) == 1 => format!("(ite t{} 1 0)", term.index()),
            None => format!("t{}", term.index()),
        }
    }

    /// The quotient, rounded down, and the remainder.
    fn divided(&mut self, dividend: String, divisor: String) -> [String; 2] {
        let key = (dividend, divisor);
        let number = self.divisions.iter().position(|known| *known == key).unwrap_or_else(|| {
            let (number, (dividend, divisor)) = (self.divisions.len(), &key);
            let _ = writeln!(
                self.text,
                "(declare-const q{number} Int)\n(declare-const r{number} Int)\n\
                 (assert (and (= {dividend} (+ (* {divisor} q{number}) r{number})) (<= 0 r{number}) (< r{number} {divisor})))"
            );
            self.divisions.push(key.clone());
            number
        });
        [format!("q{number}"), format!("r{number}")]
    }

    fn exact(&mut self, term: Term, signed: bool) -> String {
        let (g, node) = (self.g, self.g.node(term));
        if let Some(bits) = g.value(term).filter(|bits| signed && bits.lshr(node.width - 1).low_word() == 1) {
            return format!("(- {})", bits.neg().unsigned_decimal());
        }
        match node.prim {
            Prim::Word(_) | Prim::Wide(_) => self.loose(term),
            Prim::SDiv | Prim::SRem if signed && self.is_plain_division(term) => self.loose(term),
            Prim::SignExtend if signed => self.loose(term),
            Prim::UDiv | Prim::URem | Prim::Var(_) if !signed => self.loose(term),
            _ if signed => {
                let half = power(node.width - 1);
                format!("(- {} {half})", self.divided(format!("(+ {} {half})", self.loose(term)), power(node.width))[1])
            }
            _ => self.divided(self.loose(term), power(node.width))[1].clone(),
        }
    }

    /// Whether the divisor is a constant that is neither zero nor minus one.
    fn is_plain_division(&self, term: Term) -> bool {
        self.g.value(self.g.node(term).args()[1]).is_some_and(|divisor| !divisor.is_zero() && !divisor.is_ones())
    }

    fn truth(&mut self, term: Term) -> Option<String> {
        let (g, node) = (self.g, self.g.node(term));
        let applied = |operator: &str| {
            node.args().iter().fold(format!("({operator}"), |text, arg| text + " " + &self.holds(*arg)) + ")"
        };
        Some(match (node.prim, node.args()) {
            (Prim::Not, _) => applied("not"),
            (Prim::And, _) => applied("and"),
            (Prim::Or, _) => applied("or"),
            (Prim::Xor, _) => applied("xor"),
            (Prim::Ite, _) => applied("ite"),
            (Prim::Eq, &[a, b]) => format!(
                "(= 0 {})",
                self.divided(format!("(- {} {})", self.loose(a), self.loose(b)), power(g.width(a)))[1]
            ),
            (Prim::Ult | Prim::Slt, &[a, b]) => {
                format!("(< {} {})", self.exact(a, node.prim == Prim::Slt), self.exact(b, node.prim == Prim::Slt))
            }
            (Prim::Extract(bit), &[a]) if bit + 1 == g.width(a) => format!("(< {} 0)", self.exact(a, true)),
            (Prim::Extract(bit), &[a]) => {
                let [above, _] = self.divided(self.loose(a), power(bit));
                format!("(= 1 {})", self.divided(above, power(1))[1])
            }
            _ => return None,
        })
    }

    fn number(&mut self, term: Term) -> Option<String> {
        let (g, node) = (self.g, self.g.node(term));
        Some(match (node.prim, node.args()) {
            (Prim::Add, &[a, b]) => format!("(+ {} {})", self.loose(a), self.loose(b)),
            (Prim::Sub, &[a, b]) => format!("(- {} {})", self.loose(a), self.loose(b)),
            (Prim::Not, &[a]) => format!("(- (- 1) {})", self.loose(a)),
            (Prim::Mul, &[a, b]) if g.is_constant(b) => format!("(* {} {})", self.loose(a), self.exact(b, true)),
            (Prim::Ite, &[condition, a, b]) => {
                format!("(ite {} {} {})", self.holds(condition), self.loose(a), self.loose(b))
            }
            (Prim::Extract(0), &[a]) => self.loose(a),
            (Prim::Extract(low), &[a]) => self.divided(self.loose(a), power(low))[0].clone(),
            (Prim::Concat, &[high, low]) => {
                format!("(+ (* {} {}) {})", power(g.width(low)), self.loose(high), self.exact(low, false))
            }
            (Prim::SignExtend, &[a]) => self.exact(a, true),
            (Prim::UDiv | Prim::URem, &[a, b]) if g.value(b).is_some_and(|divisor| !divisor.is_zero()) => {
                let dividend = self.exact(a, false);
                self.divided(dividend, self.loose(b))[usize::from(node.prim == Prim::URem)].clone()
            }
            (Prim::SDiv | Prim::SRem, &[a, b]) if self.is_plain_division(term) => {
                let (dividend, divisor) = (self.exact(a, true), g.value(b)?);
                let size = divisor.abs().unsigned_decimal();
                // Rounding toward zero is rounding up below it.
                let [quotient, _] = self
                    .divided(format!("(ite (< {dividend} 0) (+ {dividend} {size} (- 1)) {dividend})"), size.clone());
                match node.prim {
                    Prim::SRem => format!("(- {dividend} (* {size} {quotient}))"),
                    _ if g.sign(b) == Term::TRUE => format!("(- {quotient})"),
                    _ => quotient,
                }
            }
            _ => return None,
        })
    }
}
