//! Writes the patterns of a combine as the forms of a rule: one for each alternative, compare predicate, set of flags
//! and shape that it matches.
//!
//! Flags are as `GIMatchTableExecutor` has them. A pattern matches an instruction with more flags than it names. A new
//! instruction has those that it names or copies, and then gets all of the root's, even one that it says `not` to.

use super::pattern::{Combine, Operand, Pattern, Type};
use laneproof_ir::rule::{self, Form, Rule, Signature};
use laneproof_ir::signature::Kind;
use laneproof_ir::{Flags, Format, Position, Predicate};
use std::collections::HashMap;

const MOST_FORMS: usize = 2000;
/// These only give a value another name.
const ALIASES: [&str; 6] = ["COPY", "GIReplaceReg", "G_CONSTANT", "G_FCONSTANT", "G_IMPLICIT_DEF", "G_POISON"];
const SHIFTS: [&str; 5] = ["G_SHL", "G_LSHR", "G_ASHR", "G_USHLSAT", "G_SSHLSAT"];
const ROTATES: [&str; 4] = ["G_ROTL", "G_ROTR", "G_FSHL", "G_FSHR"];

pub fn rule(name: &str, at: Position, combine: &Combine) -> Result<Rule, String> {
    // An amount that is only an amount might as well have the type of what it shifts, if that is one type.
    let with = |frees_amounts: bool| {
        let mut forms = Vec::new();
        for (index, matched) in combine.matches.iter().enumerate() {
            let sides = Sides::new(combine, matched, frees_amounts)?;
            let first =
                Vec::from_iter((combine.matches.len() > 1).then(|| ("pattern".into(), (index + 1).to_string())));
            let own = Vec::from_iter(sides.choices()?.iter().map(|choice| sides.form(choice, &first)));
            // A proof must cover every alternative, and the first choice is the plainest.
            Rule::of_forms(name, at, own[..1].to_vec()).map_err(|error| error.message)?;
            forms.extend(own);
        }
        Rule::of_forms(name, at, forms).map_err(|error| error.message)
    };
    with(false).or_else(|_| with(true))
}

/// One alternative. Each side is in an order in which values are defined before they are used, and the root is last.
struct Sides<'c> {
    before: Vec<&'c Pattern>,
    after: Vec<&'c Pattern>,
    frees_amounts: bool,
}

#[derive(Clone, Default)]
struct Choice<'c> {
    predicates: Vec<(&'c str, &'static str)>,
    /// For each matched instruction, the flags that it has besides those that its pattern names.
    flags: Vec<Flags>,
    is_vector: bool,
    has_vector_conditions: bool,
}

fn signature(pattern: &Pattern) -> Option<Signature> {
    rule::signature(&pattern.opcode).filter(|_| !ALIASES.contains(&&*pattern.opcode))
}

fn takes(pattern: &Pattern) -> Flags {
    signature(pattern).map_or(Flags::NONE, |signature| signature.flags)
}

fn defines(pattern: &Pattern, name: &Option<String>) -> bool {
    name.is_some() && pattern.defs.iter().any(|def| def.name == *name)
}

/// Appends what `pattern` needs of `all`, and then itself.
fn add_in_order<'c>(
    pattern: &'c Pattern,
    all: &'c [Pattern],
    order: &mut Vec<&'c Pattern>,
    depth: usize,
) -> Result<(), String> {
    if depth > all.len() {
        return Err("a value that is defined by itself".into());
    }
    if !order.iter().any(|done| std::ptr::eq(*done, pattern)) {
        for needed in pattern.uses.iter().flat_map(|used| all.iter().find(|other| defines(other, &used.name))) {
            add_in_order(needed, all, order, depth + 1)?;
        }
        order.push(pattern);
    }
    Ok(())
}

/// The operands that are values, each with the kind of its lanes, and the predicate if there is one.
fn values(pattern: &Pattern) -> (Vec<(&Operand, Kind)>, Option<&Operand>) {
    let Some(signature) = signature(pattern) else {
        return (pattern.uses.iter().map(|it| (it, Kind::Any)).collect(), None);
    };
    let (predicate, uses) = pattern.uses.split_at(usize::from(signature.has_predicate).min(pattern.uses.len()));
    let kind = |index: usize| signature.args.get(index).or(signature.args.last()).map_or(Kind::Any, |slot| slot.kind);
    (uses.iter().zip((0..).map(kind)).collect(), predicate.first())
}

fn is_amount(pattern: &Pattern, operand: &Operand) -> bool {
    let is_last = pattern.uses.last().is_some_and(|last| std::ptr::eq(last, operand));
    is_last && SHIFTS.iter().chain(&ROTATES).any(|opcode| *opcode == pattern.opcode)
}

impl<'c> Sides<'c> {
    fn new(combine: &'c Combine, matched: &'c [Pattern], frees_amounts: bool) -> Result<Self, String> {
        for pattern in matched.iter().chain(&combine.apply) {
            // How much they move is in their memory operands, which no pattern can see.
            let is_access = ["G_LOAD", "G_STORE"].contains(&&*pattern.opcode);
            if is_access || signature(pattern).is_none() && !ALIASES.contains(&&*pattern.opcode) {
                return Err(pattern.opcode.clone());
            }
            if pattern.defs.is_empty() || pattern.defs.iter().any(|def| def.name.is_none() || def.number.is_some()) {
                return Err(format!("{} without named results", pattern.opcode));
            }
            if values(pattern).1.is_some_and(|predicate| predicate.name.is_none() || predicate.number.is_some()) {
                return Err("a compare predicate that is a number".into());
            }
        }
        let name = Some(combine.root.clone());
        let root = matched.iter().find(|it| it.name == name).or_else(|| matched.iter().find(|it| defines(it, &name)));
        let (mut before, mut after) = (Vec::new(), Vec::new());
        add_in_order(root.ok_or("no pattern is its root")?, matched, &mut before, 0)?;
        if before.len() < matched.len() {
            return Err("a pattern that its root does not use".into());
        }
        combine.apply.iter().try_for_each(|pattern| add_in_order(pattern, &combine.apply, &mut after, 0))?;
        Ok(Sides { before, after, frees_amounts })
    }

    fn all(&self) -> impl Iterator<Item = &'c Pattern> {
        self.before.iter().chain(&self.after).copied()
    }

    /// The flags of a matched instruction that the result can show. Any other only gives the before side more freedom.
    fn telling_flags(&self, index: usize) -> Flags {
        let (pattern, is_root) = (self.before[index], index + 1 == self.before.len());
        let copies = |new: &&&Pattern| is_root || pattern.name.as_ref().is_some_and(|name| new.flags_of.contains(name));
        let copied = self.after.iter().filter(copies).fold(Flags::NONE, |all, new| all | takes(new));
        let flags = if self.stays(pattern) { takes(pattern) } else { takes(pattern) & copied };
        flags.without(pattern.flags | pattern.without | Flags::REWRITE | Flags::OF_MACHINE_CODE)
    }

    /// Whether the replacement still uses that matched instruction.
    fn stays(&self, pattern: &Pattern) -> bool {
        let is_used_by = |user: &Pattern| user.uses.iter().any(|used| defines(pattern, &used.name));
        self.after.iter().any(|it| is_used_by(it)) || self.before.iter().any(|it| is_used_by(it) && self.stays(it))
    }

    fn choices(&self) -> Result<Vec<Choice<'c>>, String> {
        let mut choices = vec![Choice { flags: vec![Flags::NONE; self.before.len()], ..Choice::default() }];
        let mut split = |count: usize, set: &dyn Fn(&mut Choice<'c>, usize)| {
            let with = |old: &Choice<'c>, index| {
                let mut new = old.clone();
                set(&mut new, index);
                new
            };
            choices = choices.iter().flat_map(|old| (0..count).map(|index| with(old, index))).collect();
            if choices.len() > MOST_FORMS {
                Err(format!("more than {MOST_FORMS} choices of predicates and flags"))
            } else {
                Ok(())
            }
        };
        let mut seen = Vec::new();
        for (index, pattern) in self.before.iter().copied().enumerate() {
            if let Some(name) = values(pattern).1.and_then(|it| it.name.as_deref()).filter(|name| !seen.contains(name))
            {
                let is_float = pattern.opcode == "G_FCMP";
                let all = Vec::from_iter(Predicate::all(is_float).map(|predicate| predicate.name(is_float)));
                split(all.len(), &|choice, index| choice.predicates.push((name, all[index])))?;
                seen.push(name);
            }
            for flag in self.telling_flags(index).each() {
                split(2, &|choice, is_on| choice.flags[index] |= [Flags::NONE, flag][is_on])?;
            }
        }
        let has_select = self.all().any(|pattern| pattern.opcode == "G_SELECT");
        let is_open = self.stated(&self.before[self.before.len() - 1].defs[0].name).is_none();
        let shapes = if is_open { 2 + usize::from(has_select) } else { 1 };
        split(shapes, &|choice, index| (choice.is_vector, choice.has_vector_conditions) = (index > 0, index > 1))?;
        Ok(choices)
    }

    /// The type that any pattern gives the register, as a float where it is computed with as one.
    fn stated(&self, name: &Option<String>) -> Option<String> {
        let results = |pattern: &'c Pattern| {
            let kind = move |index: usize| signature(pattern).and_then(|it| Some(it.results.get(index)?.kind));
            pattern.defs.iter().zip((0..).map(move |index| kind(index).unwrap_or(Kind::Any)))
        };
        let places = self.all().flat_map(|pattern| results(pattern).chain(values(pattern).0));
        let places = Vec::from_iter(places.filter(|(operand, _)| name.is_some() && operand.name == *name));
        let kinds = Vec::from_iter(places.iter().map(|(_, kind)| *kind));
        places.iter().find_map(|(operand, _)| spelled(operand.ty.as_ref()?, &kinds))
    }

    fn form(&self, choice: &Choice, first: &[(String, String)]) -> Form {
        let mut writer = Writer { sides: self, choice, text: String::new(), numbers: HashMap::new(), made: 0 };
        let flags_of = |index: usize| self.before[index].flags | choice.flags[index];
        for (index, pattern) in self.before.iter().enumerate() {
            writer.statement(pattern, flags_of(index), choice.is_vector && index + 1 == self.before.len());
        }
        writer.text += "  =>\n";
        for pattern in &self.after {
            let is_copied =
                |index: &usize| self.before[*index].name.as_ref().is_some_and(|it| pattern.flags_of.contains(it));
            let own = (0..self.before.len()).filter(is_copied).fold(pattern.flags, |all, index| all | flags_of(index));
            writer.statement(pattern, own.without(pattern.without) | flags_of(self.before.len() - 1), false);
        }
        let mut values = first.to_vec();
        values.extend(choice.predicates.iter().map(|(name, value)| (format!("${name}"), value.to_string())));
        for (index, pattern) in
            self.before.iter().enumerate().filter(|(index, _)| !self.telling_flags(*index).is_empty())
        {
            let flags = if choice.flags[index].is_empty() { "none".into() } else { choice.flags[index].to_string() };
            values.push((format!("flags(${})", pattern.defs[0].name.as_deref().unwrap_or_default()), flags));
        }
        let shapes = ["plain", "2 lanes", "2 lanes and conditions"];
        values.push((
            "root".into(),
            shapes[usize::from(choice.is_vector) + usize::from(choice.has_vector_conditions)].into(),
        ));
        Form { values, text: writer.text }
    }
}

fn spelled(ty: &Type, kinds: &[Kind]) -> Option<String> {
    let Type::Sized { lanes, bits, is_float } = ty else { return None };
    let wants = |lane| kinds.iter().any(|kind| !kind.admits(lane));
    let format = Format::of_width(*bits).filter(|format| {
        wants(laneproof_ir::Scalar::Int(*bits)) || *is_float && !wants(laneproof_ir::Scalar::Float(*format))
    });
    let lane = format.map_or(format!("i{bits}"), |format| format.name().into());
    Some(lanes.map_or(lane.clone(), |lanes| format!("<{lanes} x {lane}>")))
}

struct Writer<'w> {
    sides: &'w Sides<'w>,
    choice: &'w Choice<'w>,
    text: String,
    /// The named numbers that have a statement.
    numbers: HashMap<String, i64>,
    /// How many names have been made up.
    made: usize,
}

impl Writer<'_> {
    fn named(&mut self, value: String) -> String {
        self.made += 1;
        self.text += &format!("%.{} = {value}\n", self.made);
        format!("%.{}", self.made)
    }

    /// A select that nothing uses gives its arms one type.
    fn tie(&mut self, value: &str, operand: &Operand) {
        if let Some(Type::Of(other)) = &operand.ty {
            self.named(format!("select i1 true, {value}, %{other}"));
        }
    }

    fn operand(&mut self, pattern: &Pattern, operand: &Operand, kind: Kind) -> String {
        let (sides, is_amount) = (self.sides, is_amount(pattern, operand));
        // A number in hexadecimal may use the sign bit, as the 1 of an `s1` does.
        let literal =
            |number: i64| if number >= 0 && kind == Kind::Int { format!("{number:#x}") } else { number.to_string() };
        let is_constant = |name: &Option<String>| {
            sides
                .before
                .iter()
                .flat_map(|it| &it.uses)
                .any(|it| it.name == *name && it.is_immediate && it.number.is_none())
        };
        let value = match (&operand.name, operand.number) {
            (None, number) if is_amount || operand.is_immediate && !ALIASES.contains(&&*pattern.opcode) => {
                return literal(number.unwrap_or(0));
            }
            (None, Some(number)) if matches!(operand.ty, Some(Type::Of(_))) => self.named(literal(number)),
            (None, Some(number)) => literal(number),
            (None, None) => format!("%.any{}", self.text.len()),
            (Some(name), None) if is_constant(&operand.name) => format!("C_{}", name.replace('.', "_")),
            (Some(name), number) => {
                if let Some(number) =
                    number.filter(|number| self.numbers.insert(name.clone(), *number) != Some(*number))
                {
                    self.text += &format!("%{name} = {}\n", literal(number));
                }
                format!("%{name}")
            }
        };
        self.tie(&value, operand);
        let is_last = pattern.uses.last().is_some_and(|last| std::ptr::eq(last, operand));
        let usual = match &*pattern.opcode {
            // The machine verifier wants an index as wide as the target's, which is 32 or 64 bits.
            "G_EXTRACT_VECTOR_ELT" | "G_INSERT_VECTOR_ELT" if is_last => Some("i64"),
            "G_SELECT" if self.choice.has_vector_conditions && std::ptr::eq(&pattern.uses[0], operand) => {
                Some("<2 x i1>")
            }
            _ => None,
        };
        let stated = sides.stated(&operand.name).or_else(|| spelled(operand.ty.as_ref()?, &[kind]));
        let typed = stated.as_deref().or(usual).map_or(value.clone(), |ty| format!("{ty} {value}"));
        if pattern.opcode == "G_SEXT_INREG"
            && operand.is_immediate
            && value.starts_with('C')
            && !self.text.contains("=>")
        {
            self.text.insert_str(0, &format!("Pre: {value} != 0 && {value} u< width({value})\n"));
        }
        let has_other_use = sides.all().any(|user| {
            defines(user, &operand.name)
                || user.uses.iter().any(|it| it.name == operand.name && !self::is_amount(user, it))
        });
        match is_amount && (sides.frees_amounts || stated.is_some() || has_other_use) {
            true if SHIFTS.contains(&&*pattern.opcode) => self.named(format!("shift_amount {typed}")),
            true => self.named(format!("rotate_amount {typed}")),
            false => typed,
        }
    }

    fn statement(&mut self, pattern: &Pattern, flags: Flags, is_vector: bool) {
        let (operands, predicate) = values(pattern);
        let operands = Vec::from_iter(operands.into_iter().map(|(operand, kind)| self.operand(pattern, operand, kind)));
        let results =
            Vec::from_iter(pattern.defs.iter().map(|def| format!("%{}", def.name.as_deref().unwrap_or_default())));
        let chosen = self
            .choice
            .predicates
            .iter()
            .find(|(name, _)| predicate.is_some_and(|it| it.name.as_deref() == Some(name)));
        let has_pair = signature(pattern).is_some_and(|signature| signature.results.len() == 2);
        let ty = self.sides.stated(&pattern.defs[0].name).or(is_vector.then(|| "<2 x Ty>".into()));
        let mut words = vec![results.join(", "), "=".into()];
        if ALIASES[..4].contains(&&*pattern.opcode) {
            words.push(ty.map_or(operands.join(", "), |ty| format!("{ty} ({})", operands.join(", "))));
        } else {
            words.extend([pattern.opcode.clone(), (flags & takes(pattern)).to_string()]);
            words.extend(chosen.map(|(_, name)| name.to_string()));
            match ty {
                // The first of two results has the type of the first operand.
                Some(ty) if has_pair && !operands.is_empty() => {
                    words.push([&[format!("{ty} ({})", operands[0])], &operands[1..]].concat().join(", "));
                }
                ty => words.extend([operands.join(", "), ty.map(|ty| format!("to {ty}")).unwrap_or_default()]),
            }
        }
        words.retain(|word| !word.is_empty());
        self.text += &(words.join(" ") + "\n");
        results.iter().zip(&pattern.defs).for_each(|(result, def)| self.tie(result, def));
    }
}
