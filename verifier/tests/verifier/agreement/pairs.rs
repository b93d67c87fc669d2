//! The pairs that are compared: a small function, and the same with an edit or two.

use laneproof_generator::{Profile, Random, Settings, generate, mutate};
use laneproof_interp::Options;
use laneproof_ir::{Function, Op, Target, ll};

/// Both zeros, ones and infinities, a quiet and a signaling NaN, a denormal and the greatest number.
pub const HALVES: [u64; 10] = [0, 0x8000, 0x3c00, 0xbc00, 0x7c00, 0xfc00, 0x7e01, 0x7c02, 1, 0x7bff];
pub const BYTES: [u64; 4] = [0, 1, 2, 0xff];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Every operation on vectors of integers of up to three bits.
    Tiny,
    /// Chains of compares and selects that reuse their values.
    Selects,
    Halves,
    /// Loads and stores through two pointers.
    Memory,
}

impl Family {
    pub const ALL: [Family; 4] = [Family::Tiny, Family::Selects, Family::Halves, Family::Memory];
}

/// Lines in which `$` stands for a value, and `{a|b}` for either word. The result is `%r`, and `%c` a condition.
fn templates(family: Family, has_undef: bool) -> &'static [&'static str] {
    match family {
        Family::Tiny | Family::Selects => &[
            "%c = icmp {eq|ne|ult|ule|slt|sle|sgt|sge} i3 $, $\n%r = select i1 %c, i3 $, i3 $",
            "%c = icmp {eq|ne|ult|ule|slt|sle|sgt|sge} i3 $, $\n%r = select i1 %c, i3 $, i3 $",
            "%r = call i3 @llvm.{smin|smax|umin|umax}.i3(i3 $, i3 $)",
            "%r = {add|add nsw|sub|and|or|xor|mul|udiv} i3 $, $",
            "%r = freeze i3 $",
        ],
        Family::Halves => &[
            "%r = {fadd|fsub|fmul} {|||nnan|ninf|nsz} half $, $",
            "%r = {fadd|fsub|fmul} {|||nnan|ninf|nsz} half $, $",
            "%c = fcmp {oeq|olt|ole|ult|une|uno} half $, $\n%r = select {|nnan|nsz} i1 %c, half $, half $",
            "%r = fneg half $",
            "%r = call half @llvm.fabs.f16(half $)",
            "%r = call half @llvm.{copysign|minimum|maximum}.f16(half $, half $)",
        ],
        Family::Memory => &[
            "%c = getelementptr i8, ptr {%p|%q}, i64 {0|0|1|2}\n%r = load i8, ptr %c",
            "%c = getelementptr i8, ptr {%p|%q}, i64 {0|0|1|2}\nstore i8 $, ptr %c\n%r = or i8 $, 0",
            "%r = {add|xor|and} i8 $, $",
            // The bytes of a wider value that is partly undef are not chosen one by one.
            "%c = load i16, ptr {%p|%q}, align {1|1|2}\n%r = trunc i16 %c to i8",
            "%c = zext i8 $ to i16\nstore i16 %c, ptr {%p|%q}, align {1|1|2}\n%r = or i8 $, 0",
        ][..if has_undef { 3 } else { 5 }],
    }
}

/// An instruction or two: a template, and a number for each of its blanks.
#[derive(Clone)]
struct Step {
    number: usize,
    template: &'static str,
    blanks: [usize; 8],
}

fn written(family: Family, steps: &[Step]) -> Function {
    let (ty, pointers, constants): (_, _, &[&str]) = match family {
        Family::Tiny | Family::Selects => ("i3", "", &["0", "1", "-1", "undef"]),
        Family::Halves => ("half", "", &["0.0", "-0.0", "1.0", "0xH7E00"]),
        Family::Memory => ("i8", ", ptr noundef %p, ptr noundef %q", &["0", "1"]),
    };
    let (mut values, mut body) = (vec!["%x".to_owned(), "%y".to_owned()], String::new());
    for step in steps {
        let (mut line, mut blanks) = (step.template.to_owned(), step.blanks.into_iter());
        while let Some((start, blank)) = line.find(['$', '{']).zip(blanks.next()) {
            let end = if line[start..].starts_with('$') { start } else { start + line[start..].find('}').unwrap() };
            let words: Vec<&str> = match blank % 5 {
                _ if end > start => line[start + 1..end].split('|').collect(),
                0 => constants.to_vec(),
                _ => values.iter().rev().take(3).map(String::as_str).collect(),
            };
            let word = words[blank / 5 % words.len()].to_owned();
            line.replace_range(start..=end, &word);
        }
        values.push(format!("%r{}", step.number));
        body += &(line.replace("%c", &format!("%c{}", step.number)).replace("%r =", &format!("%r{} =", step.number))
            + "\n");
    }
    let text =
        format!("define {ty} @f({ty} %x, {ty} %y{pointers}) {{\n{body}ret {ty} {}\n}}", values[values.len() - 1]);
    ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
}

fn from_templates(family: Family, has_undef: bool, random: &mut Random) -> [Function; 2] {
    let templates = templates(family, has_undef);
    let step = |number| Step {
        number,
        template: templates[random.below(templates.len())],
        blanks: [0; 8].map(|_| random.below(5040)),
    };
    let mut steps: Vec<Step> = (0..4).map(step).collect();
    steps.truncate(1 + random.below(4));
    let (first, place) = (written(family, &steps), random.below(steps.len()));
    match random.below(5) {
        0 => _ = steps.remove(place),
        1 => steps.swap(place, place.saturating_sub(1)),
        2 => steps[place].blanks.swap(random.below(3), 1 + random.below(3)),
        _ => steps[place].blanks[random.below(4)] = random.below(5040),
    }
    [first, written(family, &steps)]
}

/// `function` with its first select on one truth value as a branch and a phi.
fn with_branch(function: &Function) -> Option<Function> {
    function.body.iter().find(|inst| inst.op == Op::Select)?;
    let text = ll::print(&[function], ll::NEWEST_RELEASE);
    let (line, (name, rest)) = text.lines().find_map(|line| Some((line, line.split_once(" = select i1 ")?)))?;
    let (condition, arms) = rest.split_once(", ")?;
    let [first, second] =
        <[&str; 2]>::try_from(arms.split(", ").collect::<Vec<_>>()).ok()?.map(|arm| arm.rsplit_once(' '));
    let ((ty, a), (_, b)) = (first?, second?);
    let blocks = format!(
        "br i1 {condition}, label %yes, label %no\nyes:\nbr label %both\nno:\nbr label %both\nboth:\n\
         {name} = phi {ty} [{a}, %yes], [{b}, %no]"
    );
    ll::read(&text.replace(line, &blocks)).ok()?.definitions.remove(0).function.ok()
}

/// The before side and the after side.
pub fn pair(family: Family, random: &mut Random) -> ([Function; 2], Options) {
    let mut options = Options::default();
    let targets: &[&str] = match family {
        Family::Tiny | Family::Selects => &[],
        Family::Halves => &["x86_64", "aarch64"],
        Family::Memory => &["aarch64_be"],
    };
    options.target = targets.get(random.below(targets.len() + 1)).map(|name| Target::parse(name).unwrap());
    options.undef_input = targets.is_empty() || random.one_in(2);
    let mut sides = match family {
        Family::Tiny => {
            let settings = Settings::new(Profile::Tiny);
            let first = generate(&settings, random);
            [mutate(&first, &settings, random), first]
        }
        _ => from_templates(family, options.undef_input, random),
    };
    if let Some(branching) = with_branch(&sides[0]).filter(|_| random.one_in(4)) {
        sides[0] = branching;
    }
    sides.rotate_left(random.below(2));
    (sides[0].name, sides[1].name) = ("src".into(), "tgt".into());
    (sides, options)
}
