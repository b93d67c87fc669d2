//! The atoms that may be added to a rule: each relation and predicate of the rule language, on each small term that the
//! rule's own constants, values and numbers make. Simpler ones come first, and win a tie.

use super::Inference;
use super::atoms::{Appeal, Atom};
use laneproof_ir::rule::{Instance, Rule};
use laneproof_ir::{Flags, Target, Type};

/// With more inputs of one type, or more numbers, only the first are combined with each other.
const MOST_COMBINED: usize = 4;
const EQUALITIES: [&str; 2] = ["==", "!="];
const ORDERS: [&str; 8] = ["u<", "u<=", "u>", "u>=", "<", "<=", ">", ">="];
/// The constants that a predicate in C++ is taken to look for in a value.
pub const USUAL_INTEGERS: [i64; 3] = [0, 1, -1];
pub const USUAL_FLOATS: [f64; 8] = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, f64::INFINITY, f64::NEG_INFINITY];
const OVERFLOWS: [&str; 3] = ["Add", "Mul", "Sub"];

/// An input, with its type in each instance that has it.
struct Name {
    text: String,
    types: Vec<Option<Type>>,
}

impl Name {
    fn is(&self, test: impl Fn(&Type) -> bool) -> bool {
        self.types.iter().flatten().any(test)
    }

    fn is_int(&self) -> bool {
        self.is(|ty| ty.element().is_some_and(|lane| lane.is_int()))
    }

    fn is_float(&self) -> bool {
        self.is(|ty| ty.format().is_some())
    }

    fn is_value(&self) -> bool {
        self.text.starts_with('%')
    }

    fn is_narrower_than(&self, other: &Name) -> bool {
        let mut pairs = self.types.iter().flatten().zip(other.types.iter().flatten());
        self.is_int() && other.is_int() && pairs.all(|(a, b)| a.shape() == b.shape() && a.width() < b.width())
    }
}

struct Grammar<'r> {
    instances: &'r [Instance],
    names: Vec<Name>,
    /// The literals of the rule, and its `For:` variables that are numbers.
    numbers: Vec<String>,
    atoms: Vec<Atom>,
}

/// Without `is_thorough` there are no conditions on terms that have an operator.
pub fn atoms(inference: &Inference, rule: &Rule, is_thorough: bool) -> Vec<Atom> {
    let instances = rule.instances();
    let type_in = |instance: &Instance, name: &str| instance.inputs().find(|input| input.0 == name).map(|it| it.1);
    let names = distinct(instances.iter().flat_map(|instance| instance.inputs().map(|(name, _)| name)));
    let name = |text: &str| Name { text: text.into(), types: instances.iter().map(|it| type_in(it, text)).collect() };
    let mut grammar =
        Grammar { instances, names: names.into_iter().map(name).collect(), numbers: Vec::new(), atoms: Vec::new() };
    grammar.variables(rule);
    grammar.settings(&Vec::from_iter(inference.options.iter().filter_map(|options| options.target)));
    let names = std::mem::take(&mut grammar.names);
    for name in &names {
        let like = |wanted: bool| {
            let others =
                names.iter().filter(|it| it.text != name.text && it.types == name.types && it.is_value() == wanted);
            Vec::from_iter(others.map(|other| other.text.clone()).take(MOST_COMBINED - 1))
        };
        let (mut constants, values) = (like(false), like(true));
        let narrower = names.iter().filter(|other| !other.is_value() && other.is_narrower_than(name));
        constants.extend(narrower.take(1).flat_map(|it| ["zext", "sext"].map(|cast| format!("{cast}({})", it.text))));
        match (name.is_value(), name.is_int()) {
            (false, true) if instances[0].is_mask(&name.text) => grammar.relate(&name.text, &grammar.numbers.clone()),
            (false, true) => grammar.integer_constant(&name.text, &constants, is_thorough),
            (true, true) => grammar.integer_value(&name.text, &constants, &values),
            _ => {}
        }
        if name.is_value() && name.is_int() {
            grammar.narrow_value(name);
        }
        if name.is_float() {
            grammar.float(name, &constants, inference.is_pattern);
        }
        if name.is_value() && name.is(|ty| ty.element().is_some()) {
            grammar.ask(["Poison", "Undef"].map(|kind| format!("isGuaranteedNotToBe{kind}({})", name.text)));
            let both = format!("isGuaranteedNotToBeUndefOrPoison({})", name.text);
            grammar.atoms.push(Atom::Analysis(both, Appeal::AsksTwice));
        }
        if name.is_value() && name.is_int() && inference.is_pattern {
            grammar.ask(USUAL_INTEGERS.map(|number| format!("{} == {number}", name.text)));
        }
        // An index into a constant vector, such as a mask.
        let is_index = |it: &&Name| !it.is_value() && it.is_int() && it.is(|ty| ty.shape().is_none());
        for index in names.iter().filter(is_index).filter(|_| !name.is_value() && name.is(|ty| ty.shape().is_some())) {
            grammar.relate(&format!("{}[{}]", name.text, index.text), &grammar.numbers.clone());
        }
    }
    grammar.statements(inference.is_pattern);
    grammar.atoms
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list = Vec::new();
    crate::rule::add_new(&mut list, items.into_iter().collect());
    list
}

fn both_ways(predicate: String) -> [String; 2] {
    [format!("!{predicate}"), predicate]
}

impl Grammar<'_> {
    fn state(&mut self, conditions: impl IntoIterator<Item = String>) {
        self.atoms.extend(conditions.into_iter().map(|text| Atom::Constants(text, Appeal::Usual)));
    }

    fn ask(&mut self, conditions: impl IntoIterator<Item = String>) {
        self.atoms.extend(conditions.into_iter().map(|text| Atom::Analysis(text, Appeal::Usual)));
    }

    fn relate(&mut self, term: &str, others: &[String]) {
        for other in others {
            self.state(EQUALITIES.iter().chain(&ORDERS).map(|relation| format!("{term} {relation} {other}")));
        }
    }

    fn variables(&mut self, rule: &Rule) {
        let of_forms = distinct(rule.forms().iter().flat_map(|form| &form.values));
        let asked = of_forms.iter().filter(|(name, _)| name.contains('$'));
        self.atoms.extend(asked.map(|(name, value)| Atom::Form(name.clone(), value.clone())));
        let values = distinct(self.instances.iter().flat_map(Instance::values));
        let is_number = |name: &String| values.iter().all(|it| it.0 != *name || it.1.parse::<i64>().is_ok());
        for (name, value) in values.iter().filter(|(name, _)| name.starts_with(char::is_uppercase) && is_number(name)) {
            self.state(["<=", ">=", "!="].map(|relation| format!("{name} {relation} {value}")));
            self.numbers.push(name.clone());
        }
        // Numbers that differ from one instance to the next are computed from the variables.
        let is_everywhere = |number: &i128| self.instances.iter().all(|it| it.numbers().contains(number));
        let literals = distinct(self.instances[0].numbers()).into_iter().filter(|it| it.abs() > 1).take(MOST_COMBINED);
        let literals: Vec<_> = literals.filter(is_everywhere).map(|number| number.to_string()).collect();
        self.numbers = distinct(self.numbers.drain(..).chain(literals));
        let lanes = self.names.iter().flat_map(|name| distinct(name.types.iter().flatten().map(Type::shape)));
        if let [Some(count)] = distinct(lanes.filter(Option::is_some))[..] {
            self.numbers.push(count.to_string());
        }
        let typed = distinct(self.names.iter().map(|name| &name.types));
        let firsts = typed.into_iter().filter_map(|types| self.names.iter().find(|name| name.types == *types));
        let mut widths = Vec::new();
        for name in firsts {
            let own = distinct(name.types.iter().flatten().filter_map(Type::element).map(|lane| lane.width()));
            for width in own.iter().filter(|_| own.len() > 1) {
                let bound =
                    |(relation, appeal)| Atom::Constants(format!("width({}) {relation} {width}", name.text), appeal);
                widths.extend([(">", Appeal::Usual), ("<=", Appeal::CapsWidth)].map(bound));
            }
        }
        self.atoms.extend(widths);
    }

    fn settings(&mut self, targets: &[&Target]) {
        let mut conditions = Vec::new();
        if targets.iter().any(|target| target.big_endian) {
            conditions.extend(both_ways("littleEndian()".into()));
        }
        for bit in distinct(targets.iter().flat_map(|target| target.modes).map(|bit| bit.name)) {
            conditions.extend(both_ways(format!("mode({bit})")));
        }
        let floats = Vec::from_iter(self.names.iter().filter(|name| name.is_float() && !targets.is_empty()));
        for name in floats
            .iter()
            .filter(|name| floats.iter().find(|it| it.types == name.types).is_some_and(|it| it.text == name.text))
        {
            conditions.extend(["Kept", "Flushed"].map(|mode| format!("denormals{mode}({})", name.text)));
        }
        let onward = targets.iter().filter(|it| it.generation.is_some()).map(|target| format!("{}+", target.name));
        let families = targets.iter().map(|target| target.arch().to_owned());
        let sets = distinct(families.chain(onward).chain(targets.iter().map(|target| target.name.to_owned())));
        self.atoms.extend(conditions.into_iter().map(|text| Atom::Setting(text, Appeal::Usual)));
        let named = sets.iter().filter(|_| targets.len() > 1).flat_map(|set| both_ways(format!("target({set})")));
        self.atoms.extend(named.map(|text| Atom::Setting(text, Appeal::NamesTargets)));
    }

    fn integer_constant(&mut self, c: &str, others: &[String], is_thorough: bool) {
        let width = format!("width({c})");
        let landmarks = [&["0", "1", "-1"].map(String::from)[..], std::slice::from_ref(&width), &self.numbers].concat();
        self.relate(c, &landmarks);
        self.relate(c, &Vec::from_iter(others.iter().filter(|other| other.as_str() > c).cloned()));
        for term in [c.to_owned(), format!("-{c}"), format!("~{c}"), format!("{c} + 1"), format!("{c} - 1")] {
            let predicates = ["isPowerOf2", "isPowerOf2OrZero", "isSignBit", "isShiftedMask"];
            self.state(predicates.into_iter().flat_map(|predicate| both_ways(format!("{predicate}({term})"))));
        }
        self.state([
            format!("{c} == {width} - 1"),
            format!("{c} != {width} - 1"),
            format!("{c} & 1 == 0"),
            format!("{c} & 1 != 0"),
        ]);
        let partners = [others, &self.numbers].concat();
        for (b, is_constant) in partners.iter().zip((0..).map(|index| index < others.len())) {
            let is_first = !is_constant || b.as_str() > c;
            for (sign, operation) in ["Signed", "Unsigned"].into_iter().flat_map(|it| OVERFLOWS.map(|op| (it, op))) {
                let is_new = is_first || operation == "Sub";
                self.state(is_new.then(|| format!("WillNotOverflow{sign}{operation}({c}, {b})")));
            }
            self.state([
                format!("WillNotOverflowUnsignedShl({c}, {b})"),
                format!("{c} == -{b}"),
                format!("{c} == ~{b}"),
            ]);
            let mut terms = Vec::from_iter(["-", "%u", "%", "& ~"].map(|operator| format!("{c} {operator} {b}")));
            terms.extend(["&", "|", "^", "+", "*"].iter().filter(|_| is_first).map(|it| format!("{c} {it} {b}")));
            terms.extend(
                ["<<", "u>>", ">>", "/u", "/"].iter().filter(|_| is_thorough).map(|it| format!("{c} {it} {b}")),
            );
            for term in terms.iter().map(|term| term.replace("~ ", "~")) {
                let mut values = vec!["0".to_owned(), "-1".into(), width.clone()];
                if is_thorough {
                    values.extend(["1", c, b].map(String::from));
                    values.extend(partners.iter().filter(|third| *third != b).cloned());
                    self.state([format!("{term} != 0"), format!("isPowerOf2({term})"), format!("{term} >= 0")]);
                }
                self.state(values.iter().map(|value| format!("{term} == {value}")));
                self.state([format!("{term} u< {width}"), format!("{term} u>= {width}")]);
            }
            if is_thorough && is_constant {
                let masks =
                    [format!("1 << {b}"), format!("(1 << {b}) - 1"), format!("-1 << {b}"), format!("-1 u>> {b}")];
                for mask in masks {
                    self.state(["==", "u<", "u<=", "u>="].map(|relation| format!("{c} {relation} {mask}")));
                    self.state([format!("{c} & {mask} == 0"), format!("{c} & {mask} == {mask}")]);
                }
                self.state(["u>>", ">>"].map(|back| format!("({c} << {b}) {back} {b} == {c}")));
            }
        }
    }

    fn integer_value(&mut self, x: &str, constants: &[String], values: &[String]) {
        self.ask(
            ["!= 0", ">= 0", "< 0", "> 0", "!= -1", "!= ~(-1 u>> 1)", "!= -1 u>> 1"].map(|it| format!("{x} {it}")),
        );
        self.ask([format!("{x} u< width({x})"), format!("isPowerOf2({x})"), format!("isPowerOf2OrZero({x})")]);
        let fixed = [constants, &self.numbers].concat();
        for other in fixed.iter().chain(values) {
            self.ask(ORDERS.iter().chain(&["!="]).map(|relation| format!("{x} {relation} {other}")));
            self.ask([format!("MaskedValueIsZero({x}, {other})"), format!("WillNotOverflowUnsignedShl({x}, {other})")]);
            for sign in ["Signed", "Unsigned"] {
                self.ask(OVERFLOWS.map(|operation| format!("WillNotOverflow{sign}{operation}({x}, {other})")));
            }
        }
        for c in &fixed {
            let masks = [
                format!("~{c}"),
                format!("{c} - 1"),
                format!("~(-1 << {c})"),
                format!("~(-1 u>> {c})"),
                format!("-1 << {c}"),
            ];
            self.ask(masks.map(|mask| format!("MaskedValueIsZero({x}, {mask})")));
        }
        self.ask([format!("MaskedValueIsZero({x}, 1)"), format!("MaskedValueIsZero({x}, -2)")]);
    }

    /// That it fits the operand of a narrower instruction.
    fn narrow_value(&mut self, name: &Name) {
        let least = name.types.iter().flatten().filter_map(Type::element).map(|lane| lane.width()).min();
        for bits in [8, 16, 24, 32].into_iter().filter(|bits| least.is_some_and(|least| *bits < least)) {
            let (x, half) = (&name.text, 1i64 << (bits - 1));
            self.ask([format!("{x} u< {}", 2 * half), format!("{x} < {half}"), format!("{x} >= -{half}")]);
        }
    }

    fn float(&mut self, name: &Name, others: &[String], is_pattern: bool) {
        let k = &name.text;
        let landmarks = USUAL_FLOATS.map(|number| format!("{number:?}"));
        if name.is_value() {
            self.ask(["SNaN", "NaN", "Infinity", "Denormal", "Zero"].map(|class| format!("isKnownNever{class}({k})")));
            self.ask(landmarks.iter().filter(|_| is_pattern).map(|number| format!("{k} == {number}")));
            return;
        }
        let classes = ["NaN", "SignalingNaN", "Infinity", "Normal", "Denormal", "Zero", "Negative"];
        let is_vector = name.is(|ty| ty.shape().is_some());
        self.state(classes.into_iter().flat_map(|class| both_ways(format!("is{class}({k})"))));
        let never = ["SNaN", "NaN", "Infinity", "Denormal", "Zero"].into_iter().filter(|_| is_vector);
        self.state(never.map(|class| format!("isKnownNever{class}({k})")));
        self.state([format!("hasExactInverse({k})"), format!("isPowerOf2({k})"), format!("isPowerOf2(abs({k}))")]);
        let negated = others.iter().map(|other| format!("-{other}"));
        for other in landmarks.into_iter().chain(others.iter().cloned()).chain(negated) {
            self.state(EQUALITIES.iter().chain(&ORDERS[4..]).map(|relation| format!("{k} {relation} {other}")));
        }
    }

    fn statements(&mut self, is_pattern: bool) {
        let first = &self.instances[0];
        let mut inner = Vec::from_iter(first.types().skip(first.inputs().count()).map(|(name, _)| name.to_owned()));
        inner.pop();
        self.atoms.extend(inner.into_iter().map(Atom::OneUse));
        let missing = distinct(self.instances.iter().filter(|_| !is_pattern).flat_map(Instance::missing_flags));
        // These two allow no proof.
        for flag in missing.iter().fold(Flags::NONE, |all, it| all | it.1).without(Flags::REASSOC | Flags::AFN).each() {
            let takers = distinct(missing.iter().filter(|it| it.1.contains(flag)).map(|it| it.0.to_owned()));
            self.atoms.extend(takers.iter().rev().map(|name| Atom::Flag(vec![name.clone()], flag)));
            self.atoms.extend((takers.len() > 1).then_some(Atom::Flag(takers, flag)));
        }
    }
}
