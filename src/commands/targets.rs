use crate::Outcome;
use crate::flags::Format;
use crate::report::{Status, print};
use laneproof_ir::{FpMode, Owner, Target, rule};
use serde_json::json;

/// List the targets, with their modes and their own operations, and the operations that all have
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof targets --format json")]
pub struct Args {
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let all = rule::operations();
        let of = |has: &dyn Fn(Owner) -> bool| Vec::from_iter(all.iter().filter(|it| has(it.1)).map(|(name, _)| *name));
        let generic = of(&|owner| owner == Owner::Any);
        let listed =
            |names: &[&str]| Vec::from_iter(names.chunks(8).map(|it| format!("  operations: {}", it.join(" "))));
        for target in Target::ALL.iter().chain(Target::NARROWER).chain(Target::NEWER) {
            let operations = of(&|owner| owner != Owner::Any && target.owns(owner));
            let modes = target.modes.iter().map(|bit| (bit.name, bit.meaning, bit.is_on(&FpMode::default())));
            if self.format == Format::Json {
                let modes: Vec<_> = modes
                    .map(|(name, meaning, on)| json!({ "name": name, "meaning": meaning, "default": on }))
                    .collect();
                let object = json!({
                    "name": target.name, "cpus": target.cpus, "big_endian": target.big_endian, "modes": modes,
                    "operations": operations, "generic_operations": generic,
                });
                print(&format!("{object}\n"));
                continue;
            }
            let numbered = target
                .generation
                .filter(|_| !Target::NEWER.contains(target))
                .map(|generation| format!("gfx{generation}XX"));
            let cpus: Vec<&str> = target.cpus.iter().copied().chain(numbered.as_deref()).collect();
            let mut lines = vec![format!("{}{}", target.name, if target.big_endian { " (big-endian)" } else { "" })];
            lines.extend((!cpus.is_empty()).then(|| format!("  CPUs: {}", cpus.join(" "))));
            lines.extend(modes.map(|(name, meaning, on)| {
                format!("  mode {name}: {meaning}{}", if on { " (on by default)" } else { "" })
            }));
            lines.extend(listed(&operations));
            print(&(lines.join("\n") + "\n"));
        }
        if self.format != Format::Json {
            print(&format!("every target\n{}\n", listed(&generic).join("\n")));
        }
        Ok(Status::Success)
    }
}
