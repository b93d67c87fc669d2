//! A checker whose compiler has a few other flags, which is quick to make.

use super::{Checker, Settings};

impl Checker {
    /// One for the command less the flags named in `except` and with `more`, each of which is one word. They must
    /// change neither the target nor how code is called. It checks briefly.
    pub fn with_flags(&self, except: &[&str], more: &[String]) -> Checker {
        let settings = Settings { inputs: 256, patience: Settings::for_campaigns().patience, ..self.settings.clone() };
        Checker { linker: self.linker.clone(), ..Checker::new(self.compiler.with_flags(except, more), settings) }
    }

    /// One that follows a run for at most so many `steps`.
    pub fn with_most_steps(&self, steps: usize) -> Checker {
        let mut checker = self.with_flags(&[], &[]);
        checker.settings.options.most_steps = steps.min(self.settings.options.most_steps);
        checker
    }
}
