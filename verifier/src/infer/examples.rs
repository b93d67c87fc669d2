//! Inputs on which a rule fails or holds, and which of them each atom admits.

use super::atoms::{Atom, Probe, plain_arguments};
use super::set::Set;
use super::{Inference, grammar};
use crate::rule::{assume, cases, with_other_uses};
use laneproof_generator::{Inputs, Random, Values, constants_for};
use laneproof_interp::{Input, Options, Oracle, Outcome, Value};
use laneproof_ir::rule::{Amendment, Instance, Rewrite, Role, Rule};
use laneproof_ir::{Bits, Constant, FpMode, Function, Lane, Operand, Scalar};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::time::Instant;

/// How many triples of target, instance and mode are sampled, and how many choices of constants in all of them.
const SITUATIONS: usize = 32;
const TUPLES: usize = 320;
/// How many inputs are drawn for a choice of constants, and for a rule that has none.
const DRAWS: usize = 16;
const DRAWS_WITHOUT_CONSTANTS: usize = 48;
/// How many choices of constants are kept of those that were drawn to meet a rare atom.
const RARE_TUPLES: usize = 40;

type Tuple = Vec<Option<Constant>>;

/// A counterexample of the verifier.
pub struct Failure {
    /// Its place in [`Inference::options`].
    pub setting: usize,
    pub label: String,
    pub mode: FpMode,
    pub input: Input,
}

pub struct Situation<'a> {
    pub options: &'a Options,
    pub instance: &'a Instance,
    pub mode: FpMode,
    pub rewrite: Rewrite,
}

pub struct Examples<'a> {
    inference: &'a Inference<'a>,
    pub rule: &'a Rule,
    pub atoms: Vec<Atom>,
    /// For each atom, the examples that it admits.
    pub admitted: Vec<Set>,
    pub failing: Set,
    /// The before side has a value that is not poison, and the after side refines it.
    pub holding: Set,
    /// Those of `holding` with whose constants no input failed: each number, situation and input.
    pub promising: Vec<(usize, Rc<Situation<'a>>, Input)>,
    count: usize,
    probes: FxHashMap<String, Option<Rc<Probe>>>,
    /// The rule with each atom that changes more than its conditions.
    amended: FxHashMap<usize, Option<Rule>>,
    sampled: FxHashSet<(usize, String, FpMode)>,
    random: Random<'static>,
}

struct Example {
    input: Input,
    fails: bool,
    /// Examples with the same number have the same constants.
    tuple: usize,
}

/// `function` with these constants in place of its parameters, which stay.
pub fn with_constants(function: &Function, constants: &[Option<Constant>]) -> Function {
    let mut function = function.clone();
    for operand in function.operands_mut() {
        if let Operand::Param(index) = *operand
            && let Some(constant) = &constants[index]
        {
            *operand = constant.clone().into();
        }
    }
    function
}

/// A function that refines `before` only where that is undefined or all poison.
pub fn nothing_but_poison(before: &Function) -> Function {
    let mut function = before.clone();
    function.body = Vec::from_iter(before.results.is_empty().then(|| assume(false)));
    for (new, old) in function.results.iter_mut().zip(&before.results) {
        new.value = Constant::splat(before.type_of(&old.value).clone(), Lane::Poison).into();
    }
    function
}

/// Says of inputs whether a rewrite fails on them, or holds for a reason.
pub struct Judge {
    refines: Oracle,
    is_dead: Oracle,
}

impl Judge {
    pub fn new(rewrite: &Rewrite, options: &Options) -> Option<Judge> {
        let mut root_only = rewrite.before.clone();
        root_only.results.retain(|output| output.value == rewrite.root);
        let is_dead = Oracle::new(&root_only, &nothing_but_poison(&root_only), options).ok()?;
        let [before, after] = with_other_uses(rewrite.clone());
        Some(Judge { refines: Oracle::new(&before, &after, options).ok()?, is_dead })
    }

    pub fn fails(&mut self, input: &Input) -> bool {
        matches!(self.refines.check(std::slice::from_ref(input))[0], Outcome::Fails(_))
    }

    fn is_live(&mut self, input: &Input) -> bool {
        matches!(self.is_dead.check(std::slice::from_ref(input))[0], Outcome::Fails(_))
    }
}

/// Plain inputs with these constants.
pub fn inputs_with(rewrite: &Rewrite, tuple: &[Option<Constant>], count: usize, random: &mut Random) -> Vec<Input> {
    let pinned = [&rewrite.before, &rewrite.after].map(|side| with_constants(side, tuple));
    let mut inputs = Inputs::new(&pinned.each_ref(), Values::Plain).batch(count, random);
    for (arg, constant) in inputs.iter_mut().flat_map(|input| input.args.iter_mut().zip(tuple)) {
        constant.iter().for_each(|constant| *arg = constant.lanes.iter().cloned().map(Value::from).collect());
    }
    inputs
}

impl<'a> Examples<'a> {
    pub fn new(inference: &'a Inference, rule: &'a Rule, failure: &Failure, is_thorough: bool) -> Self {
        // Sampling leaves most of the time to the verifier.
        let until = crate::Budget::new(inference.time / 3).deadline();
        let atoms = grammar::atoms(inference, rule, is_thorough);
        let mut this = Examples {
            inference,
            rule,
            admitted: vec![Set::default(); atoms.len()],
            atoms,
            failing: Set::default(),
            holding: Set::default(),
            promising: Vec::new(),
            count: 0,
            probes: FxHashMap::default(),
            amended: FxHashMap::default(),
            sampled: FxHashSet::default(),
            random: Random::from_seed(0),
        };
        let of_target = |options: &Options| cases(rule, options.target, inference.pinned);
        let all: Vec<_> = inference.options.iter().map(of_target).collect();
        let (wanted, mut situations) = (if is_thorough { SITUATIONS } else { SITUATIONS / 2 }, Vec::new());
        for _ in 0..20 * wanted {
            let setting = this.random.below(all.len());
            let case = *this.random.pick(&all[setting]);
            if situations.len() < wanted {
                situations
                    .extend(this.situation(setting, case.instance.label(), case.mode).filter(|(_, is_new)| *is_new));
            }
        }
        // The rule may hold in only one of many forms.
        for form in rule.forms().iter().filter(|_| rule.forms().len() > 1) {
            let own = rule.instances().iter().filter(|instance| instance.values().starts_with(&form.values));
            let label = this.random.choose(own.map(Instance::label)).unwrap_or_default();
            situations.extend(this.situation(failure.setting, label, failure.mode).filter(|(_, is_new)| *is_new));
        }
        let tuples = 1 + if is_thorough { TUPLES } else { TUPLES / 4 } / situations.len().max(1);
        situations
            .iter()
            .take_while(|_| Instant::now() < until)
            .for_each(|(situation, _)| this.sample(situation, tuples));
        if let Some(situation) = this.add_failure(failure).filter(|_| is_thorough) {
            // Among few bits, constants meet an equation by chance.
            let widest = situations
                .iter()
                .map(|(it, _)| it)
                .max_by_key(|it| it.instance.inputs().map(|(_, ty)| ty.width()).sum::<u32>());
            this.sample_for_rare_atoms(widest.unwrap_or(&situation), until);
        }
        this
    }

    /// The rule there, and whether this is the first time that it is asked for.
    fn situation(&mut self, setting: usize, label: &str, mode: FpMode) -> Option<(Rc<Situation<'a>>, bool)> {
        let (options, instance) =
            (&self.inference.options[setting], self.rule.instances().iter().find(|it| it.label() == label)?);
        let rewrite = instance.build(options.target, mode)?;
        let is_new = self.sampled.insert((setting, label.into(), mode));
        Some((Rc::new(Situation { options, instance, mode, rewrite }), is_new))
    }

    pub fn add_failure(&mut self, failure: &Failure) -> Option<Rc<Situation<'a>>> {
        let (situation, _) = self.situation(failure.setting, &failure.label, failure.mode)?;
        self.add(&situation, vec![Example { input: failure.input.clone(), fails: true, tuple: 0 }]);
        Some(situation)
    }

    /// Judges inputs with these constants, and keeps enough to tell atoms apart.
    fn examples(&mut self, rewrite: &Rewrite, judge: &mut Judge, constants: &Tuple, tuple: usize) -> Vec<Example> {
        let has_constants = constants.iter().any(Option::is_some);
        let (draws, most) = if has_constants { (DRAWS, [2, 3]) } else { (DRAWS_WITHOUT_CONSTANTS, [8, 24]) };
        let (draws, most) = if self.inference.is_pattern { (4 * draws, most.map(|it| 4 * it)) } else { (draws, most) };
        let draws = if rewrite.roles.contains(&Role::Value) { draws } else { 1 };
        let mut inputs = inputs_with(rewrite, constants, draws, &mut self.random);
        if self.inference.is_pattern {
            inputs.iter_mut().for_each(|input| self.put_a_usual_constant(rewrite, input));
        }
        let (mut examples, mut kept) = (Vec::new(), [0, 0]);
        for (index, (outcome, input)) in judge.refines.check(&inputs).into_iter().zip(inputs).enumerate() {
            let fails = matches!(outcome, Outcome::Fails(_));
            // Only the first draws count as holding, so that their number says how often the rule holds.
            let holds = outcome == Outcome::Holds && (index < most[1] || kept[1] == 0 && index < 2 * most[1]);
            if fails && kept[0] < most[0] || holds && judge.is_live(&input) {
                kept[usize::from(!fails)] += 1;
                examples.push(Example { input, fails, tuple });
            }
        }
        examples
    }

    fn put_a_usual_constant(&mut self, rewrite: &Rewrite, input: &mut Input) {
        let values = rewrite.roles.iter().zip(&rewrite.before.params).zip(&mut input.args);
        let Some(((_, param), lanes)) = self.random.choose(values.filter(|((role, _), _)| **role == Role::Value))
        else {
            return;
        };
        let bits = match param.ty.element() {
            Some(Scalar::Int(width)) => Bits::signed(width, *self.random.pick(&grammar::USUAL_INTEGERS)),
            Some(Scalar::Float(it)) => Bits::new(it.width(), it.round(*self.random.pick(&grammar::USUAL_FLOATS))),
            _ => return,
        };
        lanes.fill(Lane::Bits(bits).into());
    }

    fn sample(&mut self, situation: &Rc<Situation<'a>>, count: usize) {
        let rewrite = &situation.rewrite;
        let Some(mut judge) = Judge::new(rewrite, situation.options) else { return };
        let (mut seen, mut examples) = (FxHashSet::default(), Vec::new());
        let free = Inputs::new(&[&rewrite.before, &rewrite.after], Values::Plain);
        for tuple in 0..count {
            let mut constants = constants_for(rewrite, &mut self.random);
            // Inputs favour constants that are related to each other.
            if rewrite.conditions.is_empty() && tuple % 2 == 1 && !rewrite.roles.contains(&Role::Mask) {
                let drawn = plain_arguments(rewrite, &free.draw(&mut self.random));
                constants.iter_mut().zip(drawn).for_each(|(old, new)| *old = old.take().and(new));
            }
            if seen.insert(constants.clone()) {
                examples.extend(self.examples(rewrite, &mut judge, &constants, tuple));
            }
        }
        self.add(situation, examples);
    }

    /// An atom that admits no example cannot be picked, so each such atom gets constants that meet it.
    fn sample_for_rare_atoms(&mut self, situation: &Rc<Situation<'a>>, until: Instant) {
        let rewrite = &situation.rewrite;
        let Some(mut judge) = Judge::new(rewrite, situation.options) else { return };
        let (mut seen, mut examples, mut found) = (FxHashSet::default(), Vec::new(), 0);
        for index in (0..self.atoms.len()).take_while(|_| Instant::now() < until) {
            let is_rare = self.admitted[index].common(&self.failing) == 0 && found < RARE_TUPLES;
            let (Atom::Constants(text, _), true) = (self.atoms[index].clone(), is_rare) else { continue };
            let Some(probe) = self.probe(&text, situation.instance) else { continue };
            for _ in 0..3 {
                let mut constants = constants_for(rewrite, &mut self.random);
                probe.meet(&mut constants, &mut self.random);
                if seen.insert(constants.clone()) {
                    let own = self.examples(rewrite, &mut judge, &constants, seen.len());
                    let is_right = !own.is_empty() && own.iter().all(|example| !example.fails);
                    found += usize::from(is_right);
                    examples.extend(own.into_iter().filter(|_| is_right).take(2));
                }
            }
        }
        self.add(situation, examples);
    }

    fn probe(&mut self, condition: &str, instance: &Instance) -> Option<Rc<Probe>> {
        let (text, places) = Probe::text(condition, instance);
        self.probes.entry(text).or_insert_with_key(|text| Probe::read(text, places).map(Rc::new)).clone()
    }

    fn add(&mut self, situation: &Rc<Situation<'a>>, examples: Vec<Example>) {
        if examples.is_empty() {
            return;
        }
        let plain: Vec<Tuple> = examples.iter().map(|it| plain_arguments(&situation.rewrite, &it.input)).collect();
        for atom in 0..self.atoms.len() {
            let admits = self.admits(atom, situation, &examples, &plain);
            (self.count..).zip(admits).filter(|it| it.1).for_each(|(number, _)| self.admitted[atom].insert(number));
        }
        for own in examples.chunk_by(|a, b| a.tuple == b.tuple) {
            if own.iter().all(|example| !example.fails) {
                self.promising.push((self.count, situation.clone(), own[0].input.clone()));
            }
            for example in own {
                if example.fails { &mut self.failing } else { &mut self.holding }.insert(self.count);
                self.count += 1;
            }
        }
    }

    /// Whether each example still fails, or still holds for a reason, in the rule with that atom.
    fn admits(&mut self, index: usize, situation: &Situation, examples: &[Example], plain: &[Tuple]) -> Vec<bool> {
        let Situation { options, instance, mode, .. } = *situation;
        let (atom, all) = (self.atoms[index].clone(), |admits: bool| vec![admits; examples.len()]);
        match &atom {
            Atom::Form(name, value) => all(instance.values().iter().any(|it| (&it.0, &it.1) == (name, value))),
            Atom::Setting(text, _) => {
                all(self.probe(text, instance).is_some_and(|it| it.admits_setting(options.target, mode)))
            }
            Atom::Constants(text, _) | Atom::Analysis(text, _) => {
                let Some(probe) = self.probe(text, instance) else { return all(false) };
                let mut last = None;
                let admits = |(example, plain): (&Example, &Tuple)| match last {
                    Some((tuple, admits)) if tuple == example.tuple && atom.decidable().is_some() => admits,
                    _ => last.insert((example.tuple, probe.admits(&example.input, plain))).1,
                };
                examples.iter().zip(plain).map(admits).collect()
            }
            Atom::OneUse(_) | Atom::Flag(..) => {
                let mut amendment = Amendment::default();
                atom.add_to(&mut amendment);
                let amended = self.amended.entry(index).or_insert_with(|| self.rule.amended(&amendment).ok());
                let same = amended.iter().flat_map(Rule::instances).find(|it| it.label() == instance.label());
                let judge = same.and_then(|it| Judge::new(&it.build(options.target, mode)?, options));
                let Some(mut judge) = judge else { return all(false) };
                let admits = |it: &Example| if it.fails { judge.fails(&it.input) } else { judge.is_live(&it.input) };
                examples.iter().map(admits).collect()
            }
        }
    }
}
