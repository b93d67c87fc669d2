//! The parts of an amendment, and what each says about one input.

use laneproof_interp::{Input, Options, Value, run};
use laneproof_ir::rule::{self, Amendment, Constants, Instance, Rewrite, Role};
use laneproof_ir::{Bits, Constant, Flags, FpMode, Target};

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    /// About the target or the mode.
    Setting(String, Appeal),
    /// About symbolic constants, widths and `For:` numbers.
    Constants(String, Appeal),
    /// A question to an analysis.
    Analysis(String, Appeal),
    OneUse(String),
    /// A flag on the statements that define these values.
    Flag(Vec<String>, Flags),
    /// A variable of the rule's forms has this value.
    Form(String, String),
}

/// How welcome a condition is among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Appeal {
    /// The shorter the better.
    Usual,
    /// It names targets, and not what about them matters.
    NamesTargets,
    /// It keeps only narrow types, in which much holds by accident.
    CapsWidth,
    /// It asks for two analyses where one may do.
    AsksTwice,
}

impl Atom {
    /// Its text, if a compiler always knows whether it is true. Only those can be negated, or joined by `||`.
    pub fn decidable(&self) -> Option<&str> {
        if let Atom::Setting(text, _) | Atom::Constants(text, _) = self { Some(text) } else { None }
    }

    /// 0 if a compiler can see whether it holds, 1 if it needs the program's consent, 2 if it needs an analysis.
    pub fn rank(&self) -> u8 {
        match self {
            Atom::Setting(..) | Atom::Constants(..) | Atom::Form(..) => 0,
            Atom::OneUse(_) | Atom::Flag(..) => 1,
            Atom::Analysis(..) => 2,
        }
    }

    /// What the inputs that it admits are worth. An analysis often fails, most programs have no flags, and of two
    /// conditions that admit the same the shorter is better.
    pub fn worth(&self) -> f64 {
        let operators = |text: &str| text.matches([' ', '(', '~', '!']).count() as i32;
        let by_appeal = |appeal: &Appeal, usual: f64| match appeal {
            Appeal::Usual => usual,
            Appeal::NamesTargets => 0.9,
            Appeal::CapsWidth => 0.5,
            Appeal::AsksTwice => 0.35,
        };
        match self {
            Atom::Setting(text, appeal) | Atom::Constants(text, appeal) => {
                by_appeal(appeal, 0.98 * 0.996f64.powi(operators(text)))
            }
            Atom::Analysis(text, appeal) => by_appeal(appeal, 0.45 * 0.99f64.powi(operators(text))),
            Atom::OneUse(_) => 0.7,
            Atom::Flag(names, _) => 0.48 * 0.8f64.powi(names.len() as i32 - 1),
            Atom::Form(..) => 0.98,
        }
    }

    pub fn add_to(&self, amendment: &mut Amendment) {
        match self {
            Atom::Setting(text, _) | Atom::Constants(text, _) | Atom::Analysis(text, _) => {
                amendment.conditions.push(text.clone())
            }
            Atom::OneUse(name) => amendment.conditions.push(format!("hasOneUse({name})")),
            Atom::Flag(names, flag) => {
                let new = names.iter().map(|name| (name.clone(), *flag)).filter(|it| !amendment.flags.contains(it));
                let new: Vec<_> = new.collect();
                amendment.flags.extend(new);
            }
            Atom::Form(name, value) => amendment.only.push((name.clone(), vec![value.clone()])),
        }
    }
}

/// A condition as a rule of its own, which has just the inputs that it names, at the types of one instance.
pub struct Probe {
    instance: Instance,
    /// For each of its parameters, the place among the instance's inputs.
    places: Vec<usize>,
    /// `None` if it depends on the target.
    rewrite: Option<Rewrite>,
}

impl Probe {
    pub fn text(condition: &str, instance: &Instance) -> (String, Vec<usize>) {
        let words = || condition.split(|c: char| !c.is_alphanumeric() && !"%_.".contains(c));
        let is_named = |name: &str| words().any(|word| word == name);
        let variables =
            instance.values().iter().filter(|(name, _)| name.starts_with(char::is_uppercase) && is_named(name));
        let mut text: String = variables.map(|(name, value)| format!("For: {name} in {{{value}}}\n")).collect();
        text += &format!("Pre: {condition}\n");
        let mut places = Vec::new();
        for (place, (name, ty)) in instance.inputs().enumerate().filter(|(_, (name, _))| is_named(name)) {
            text += &format!("%.{place} = {ty} {name}\n");
            places.push(place);
        }
        (text + "%.root = i1 0\n=>\n%.root = 0\n", places)
    }

    /// `None` if the condition is ill typed there, or false by its numbers.
    pub fn read(text: &str, places: Vec<usize>) -> Option<Probe> {
        let instance = rule::read(text).ok()?.pop()?.rule.ok()?.instances()[0].clone();
        Some(Probe { rewrite: instance.build(None, FpMode::default()), instance, places })
    }

    pub fn admits_setting(&self, target: Option<&Target>, mode: FpMode) -> bool {
        self.instance.build(target, mode).is_some()
    }

    /// `constants` has each argument of `input` that is plain.
    pub fn admits(&self, input: &Input, constants: &[Option<Constant>]) -> bool {
        let Some(rewrite) = &self.rewrite else { return false };
        let own: Vec<_> = self.places.iter().map(|place| constants[*place].clone()).collect();
        if own.iter().all(Option::is_some) {
            let mut values = Constants::new(&rewrite.before, &own);
            let is_true = |value: Constant| value.splat_bits().is_some_and(Bits::is_ones);
            return rewrite.conditions.iter().all(|condition| values.evaluate(condition).is_some_and(is_true));
        }
        let input = Input::new(self.places.iter().map(|place| input.args[*place].clone()).collect(), Vec::new());
        run(&rewrite.before, &input, &Options::default()).is_ok_and(|run| run.undefined.is_none())
    }

    /// Changes the constants that it names so that it is likely to hold.
    pub fn meet(&self, constants: &mut [Option<Constant>], random: &mut laneproof_generator::Random) {
        let Some(rewrite) = self.rewrite.as_ref().filter(|it| it.roles.iter().all(|role| *role == Role::Constant))
        else {
            return;
        };
        for (place, constant) in self.places.iter().zip(laneproof_generator::constants_for(rewrite, random)) {
            constants[*place] = constant;
        }
    }
}

/// Each argument as a constant, if all its lanes are plain.
pub fn plain_arguments(rewrite: &Rewrite, input: &Input) -> Vec<Option<Constant>> {
    let plain = |value: &Value| if let Value::Lane(lane) = value { lane.bits().map(|_| lane.clone()) } else { None };
    let constant = |(param, lanes): (&laneproof_ir::Param, &Vec<Value>)| {
        Some(Constant::new(param.ty.clone(), lanes.iter().map(plain).collect::<Option<Vec<_>>>()?))
    };
    rewrite.before.params.iter().zip(&input.args).map(constant).collect()
}
