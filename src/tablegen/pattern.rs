//! The MIR patterns of one rule, with its fragments written out. An error says what is not supported.

use super::records::{Init, Record, Records};
use laneproof_ir::Flags;

/// The most alternatives that the fragments of one rule may multiply out to.
const MOST_ALTERNATIVES: usize = 256;

const FLAGS: [(&str, Flags); 15] = [
    ("FmNoNans", Flags::NNAN),
    ("FmNoInfs", Flags::NINF),
    ("FmNsz", Flags::NSZ),
    ("FmArcp", Flags::ARCP),
    ("FmContract", Flags::CONTRACT),
    ("FmAfn", Flags::AFN),
    ("FmReassoc", Flags::REASSOC),
    ("IsExact", Flags::EXACT),
    ("NoSWrap", Flags::NSW),
    ("NoUWrap", Flags::NUW),
    ("NoUSWrap", Flags::NUSW),
    ("NonNeg", Flags::NNEG),
    ("InBounds", Flags::INBOUNDS),
    ("Disjoint", Flags::DISJOINT),
    ("SameSign", Flags::SAMESIGN),
];

pub struct Combine {
    /// The name of a result of the root, or of its pattern.
    pub root: String,
    /// Each alternative of `match`.
    pub matches: Vec<Vec<Pattern>>,
    pub apply: Vec<Pattern>,
    pub is_guarded: bool,
}

#[derive(Clone, Default)]
pub struct Pattern {
    pub name: Option<String>,
    /// For an intrinsic, its name in rule files.
    pub opcode: String,
    pub defs: Vec<Operand>,
    pub uses: Vec<Operand>,
    pub flags: Flags,
    pub without: Flags,
    /// The patterns whose flags it takes.
    pub flags_of: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Operand {
    pub name: Option<String>,
    pub number: Option<i64>,
    pub ty: Option<Type>,
    /// It is part of the instruction, and no register.
    pub is_immediate: bool,
}

#[derive(Clone)]
pub enum Type {
    /// Only its size counts: `i32` and `f32` are one type in MIR.
    Sized {
        lanes: Option<u32>,
        bits: u32,
        is_float: bool,
    },
    Of(String),
}

/// What the names in a fragment stand for.
#[derive(Default)]
struct Scope {
    /// Starts each name that is no parameter.
    prefix: String,
    arguments: Vec<(String, Operand)>,
}

impl Combine {
    pub fn read(records: &Records, rule: &Record) -> Result<Combine, String> {
        let is_code = |(arg, _): &(Init, Option<String>)| matches!(arg, Init::Text(_));
        if rule.action1.operator() != Some("apply") || rule.action1.args().iter().any(is_code) {
            return Err("its `apply` is C++".into());
        }
        let mut roots = rule.defs.args().iter().filter(|(kind, _)| kind.def() == Some("root"));
        let root = roots.next().and_then(|(_, name)| name.clone()).ok_or("it has no root")?;
        let mut reader = Reader { records, is_guarded: !rule.predicates.items().is_empty(), fragments: 0 };
        let matches = reader.alternatives(&rule.action0, &Scope::default())?;
        let apply = rule.action1.args().iter().map(|(arg, name)| reader.pattern(arg, name, &Scope::default()));
        let apply = apply.collect::<Result<_, _>>()?;
        Ok(Combine { root, matches, apply, is_guarded: reader.is_guarded })
    }
}

struct Reader<'r> {
    records: &'r Records,
    is_guarded: bool,
    /// How many uses of fragments there have been.
    fragments: usize,
}

impl Reader<'_> {
    fn alternatives(&mut self, list: &Init, scope: &Scope) -> Result<Vec<Vec<Pattern>>, String> {
        let mut alternatives = vec![Vec::new()];
        for (item, name) in list.args() {
            if let Init::Text(_) = item {
                self.is_guarded = true;
                continue;
            }
            let pattern = self.pattern(item, name, scope)?;
            let ways = match self.records.get(&pattern.opcode).ok().filter(|it| it.is("GICombinePatFrag")) {
                Some(_) if !scope.prefix.is_empty() => return Err("a fragment inside a fragment".into()),
                Some(fragment) => self.fragment(fragment, pattern)?,
                None => vec![vec![pattern]],
            };
            if alternatives.len() * ways.len() > MOST_ALTERNATIVES {
                return Err(format!("more than {MOST_ALTERNATIVES} alternatives"));
            }
            alternatives =
                alternatives.iter().flat_map(|old| ways.iter().map(|new| [&old[..], new].concat())).collect();
        }
        Ok(alternatives)
    }

    fn fragment(&mut self, fragment: &Record, used: Pattern) -> Result<Vec<Vec<Pattern>>, String> {
        let parameters: Vec<_> = fragment.out_operands.args().iter().chain(fragment.in_operands.args()).collect();
        let operands = [used.defs, used.uses].concat();
        if parameters.len() != operands.len() {
            return Err(format!("{} with {} operands", used.opcode, operands.len()));
        }
        self.fragments += 1;
        let arguments = parameters.iter().map(|(_, name)| name.clone().unwrap_or_default()).zip(operands).collect();
        let scope = Scope { prefix: format!("f{}.", self.fragments), arguments };
        let mut ways = Vec::new();
        for alternative in fragment.alternatives.items() {
            ways.extend(self.alternatives(alternative, &scope)?);
        }
        Ok(ways)
    }

    fn pattern(&self, dag: &Init, name: &Option<String>, scope: &Scope) -> Result<Pattern, String> {
        let opcode = dag.operator().ok_or("something that is no pattern")?;
        let record = self.records.get(opcode)?;
        let own_name = if let Init::Dag { name, .. } = dag { name } else { &None };
        let name = name.as_ref().or(own_name.as_ref()).map(|name| format!("{}{name}", scope.prefix));
        let mut pattern = Pattern { name, opcode: opcode.into(), ..Pattern::default() };
        for (arg, name) in dag.args() {
            match arg.operator() {
                Some("MIFlags") => add_flags(&mut pattern, arg, false)?,
                _ => pattern.uses.push(self.operand(arg, name, scope)?),
            }
        }
        let (outs, ins) = (record.out_operands.args(), record.in_operands.args());
        let count = match opcode {
            "GIReplaceReg" => 1,
            _ if record.is("Intrinsic") => record.ret_types.items().len(),
            _ if outs.iter().any(|(kind, _)| kind.def() == Some("variable_ops")) => {
                pattern.uses.len().saturating_sub(ins.len())
            }
            _ if record.is("Instruction") || record.is("GICombinePatFrag") => outs.len(),
            _ => return Err(opcode.into()),
        };
        pattern.defs = pattern.uses.drain(..count.min(pattern.uses.len())).collect();
        for (operand, (kind, _)) in pattern.uses.iter_mut().zip(ins).filter(|_| record.is("Instruction")) {
            let is_unknown = kind.def() == Some("unknown") && opcode != "COPY";
            operand.is_immediate = is_unknown || kind.def().is_some_and(|kind| kind.contains("imm"));
        }
        if record.is("Intrinsic") {
            pattern.opcode = opcode.trim_start_matches("int_").into();
        }
        Ok(pattern)
    }

    fn operand(&self, arg: &Init, name: &Option<String>, scope: &Scope) -> Result<Operand, String> {
        let (ty, number) = match (arg, arg.args()) {
            (Init::Unset, _) => (None, None),
            (Init::Int(number), _) => (None, Some(*number)),
            (Init::Def { def }, _) => (Some(def.as_str()), None),
            (_, [(Init::Int(number), _)]) => (arg.operator(), Some(*number)),
            _ => return Err("an operand that is neither a register nor a number".into()),
        };
        let ty = ty.map(|ty| self.ty(ty)).transpose()?;
        match scope.arguments.iter().find(|(parameter, _)| Some(parameter) == name.as_ref()) {
            Some((_, given)) if number.is_some() && given.number.is_some_and(|other| Some(other) != number) => {
                Err("an operand that is two numbers".into())
            }
            Some((_, given)) => {
                Ok(Operand { number: number.or(given.number), ty: ty.or(given.ty.clone()), ..given.clone() })
            }
            None => Ok(Operand {
                name: name.as_ref().map(|name| format!("{}{name}", scope.prefix)),
                number,
                ty,
                is_immediate: false,
            }),
        }
    }

    fn ty(&self, name: &str) -> Result<Type, String> {
        let record = self.records.get(name)?;
        if let Init::Text(other) = &record.op_name {
            return Ok(Type::Of(other.trim_start_matches('$').into()));
        }
        let sized = || {
            let (lanes, lane) = name.split_at(name.find(['i', 'f'])?);
            let lanes = if lanes.is_empty() { None } else { Some(lanes.strip_prefix('v')?.parse().ok()?) };
            Some(Type::Sized {
                lanes: lanes.filter(|count| *count > 1),
                bits: lane[1..].parse().ok()?,
                is_float: lane.starts_with('f'),
            })
        };
        sized().ok_or_else(|| if record.is("GIVariadic") { "GIVariadic".into() } else { format!("the type {name}") })
    }
}

fn add_flags(pattern: &mut Pattern, list: &Init, is_negated: bool) -> Result<(), String> {
    for (item, name) in list.args() {
        let flag = FLAGS.iter().find(|(known, _)| Some(*known) == item.def()).map(|(_, flag)| *flag);
        match (flag, item, name) {
            (Some(flag), ..) if is_negated => pattern.without |= flag,
            (Some(flag), ..) => pattern.flags |= flag,
            (_, Init::Unset, Some(name)) if !is_negated => pattern.flags_of.push(name.clone()),
            _ if item.operator() == Some("not") => add_flags(pattern, item, true)?,
            _ => return Err(format!("the flag {}", item.def().unwrap_or("of this form"))),
        }
    }
    Ok(())
}
