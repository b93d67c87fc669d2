//! The roots of globals, of stack objects, and of the objects of a given input.

use super::{Kind, Root, World};
use crate::Holder;
use laneproof_ir::{Contract, Linkage, Scalar, Symbol, Variable};
use laneproof_term::{Graph, Role, Term};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// In one input, a stack object is aligned to this at least, so that the after side may ask more than the before side.
const STACK_ALIGNMENT: u64 = 256;

/// What tells which stack objects of the two sides are the same.
#[derive(Clone, Copy, Default)]
pub struct Label<'l> {
    pub name: &'l str,
    /// Its function hands it to a call.
    pub is_passed: bool,
}

struct Slot {
    name: String,
    is_passed: bool,
    root: usize,
    /// The before side made it, and the after side has not taken it yet.
    is_open: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    globals: RefCell<FxHashMap<Arc<str>, usize>>,
    /// By object of the given input, address space and whether an event handed it over.
    given: RefCell<FxHashMap<(usize, u32, bool), usize>>,
    facts: RefCell<FxHashMap<Arc<str>, Rc<[Contract]>>>,
    stack: RefCell<Vec<Slot>>,
    first_open: Cell<usize>,
    stack_top: Cell<Option<u64>>,
}

impl World {
    /// The variable of that name in the first module that has it.
    pub fn variable(&self, name: &str) -> Option<(&Variable, &laneproof_ir::Layout)> {
        self.modules.iter().find_map(|(symbols, layout)| match symbols.get(name)? {
            Symbol::Variable(variable) => Some((variable, &**layout)),
            Symbol::Function(_) | Symbol::Unsupported(_) => None,
        })
    }

    pub(super) fn holds_its_initializer(&self, object: &crate::Object) -> bool {
        let variable = object.global.as_ref().and_then(|name| self.variable(name));
        variable.is_some_and(|(it, _)| it.is_constant && it.initializer.is_some() && it.linkage != Linkage::Replaceable)
    }

    /// The symbol of that name in each module that has it.
    pub fn symbols(&self, name: &str) -> impl Iterator<Item = &Symbol> {
        self.modules.iter().filter_map(move |(symbols, _)| symbols.get(name))
    }

    pub fn symbol_of_before_side(&self, name: &str) -> Option<&Symbol> {
        self.modules[0].0.get(name)
    }

    /// What either side says of an intrinsic or a library function, and can be true of it.
    pub fn facts(&self, name: &Arc<str>) -> Rc<[Contract]> {
        let facts = |symbol: &Symbol| if let Symbol::Function(callee) = symbol { callee.facts(name) } else { None };
        let all = || self.symbols(name).filter_map(facts).collect();
        Rc::clone(self.objects.facts.borrow_mut().entry(Arc::clone(name)).or_insert_with(all))
    }

    /// Whether what is not known may be undef.
    pub fn has_undef(&self) -> bool {
        self.undef_input
    }

    /// What the after side's variable of that name promises, or withdraws, that no run of one function shows.
    fn change_of(&self, name: &str) -> Option<&'static str> {
        let variable = |side: usize| {
            let (symbols, layout) = self.modules.get(side).filter(|_| self.is_all_ir)?;
            if let Symbol::Variable(it) = symbols.get(name)? { Some((it, layout.stride(&it.ty))) } else { None }
        };
        let ((old, old_size), (new, size)) = (variable(0)?, variable(1)?);
        let is_shared = old.linkage != Linkage::Local;
        let changes = [
            (old.is_constant && old.initializer != new.initializer, "another initializer"),
            (size < old_size || size > old_size && !old.is_final(), "another size"),
            (new.align < old.align && old.is_final() || new.align > old.align && !old.is_final(), "another alignment"),
            (is_shared && new.is_constant && !old.is_constant, "constant"),
            (is_shared && new.has_unnamed_address && !old.has_unnamed_address, "unnamed_addr"),
            (old.prefix.contains("thread_local") != new.prefix.contains("thread_local"), "another thread_local"),
        ];
        changes.into_iter().find(|(is_changed, _)| *is_changed).map(|(_, change)| change)
    }

    /// The root of a variable or function, whose address has the type `ty`.
    pub fn global(&self, g: &Graph, name: &Arc<str>, ty: Scalar) -> usize {
        if let Some(root) = self.objects.globals.borrow().get(name) {
            return *root;
        }
        let (width, variable) = (ty.width(), self.variable(name));
        let size = variable.map_or(1, |(variable, layout)| layout.stride(&variable.ty));
        let input = self.given();
        let object = input.as_ref().and_then(|input| input.objects.iter().find(|it| it.global.as_ref() == Some(name)));
        let (address, above) = match (object, variable) {
            (Some(object), _) => (g.word(width, object.address), g.word(width, object.size)),
            (None, Some((Variable { initializer: None, .. } | Variable { linkage: Linkage::Replaceable, .. }, _))) => {
                [(); 2].map(|()| g.fresh(Role::Input, width)).into()
            }
            (None, _) => (g.fresh(Role::Input, width), g.word(width, size)),
        };
        let stated = |symbol: &Symbol| if let Symbol::Variable(it) = symbol { it.align } else { 1 };
        let kind = if variable.is_none_or(|(it, _)| it.is_constant) { Kind::Constant } else { Kind::Variable };
        // Only who defines a variable can align it further.
        let fixed = variable.filter(|(it, _)| self.is_all_ir && !it.is_final()).map(|(it, _)| it.align);
        let root = Root {
            align: fixed.unwrap_or_else(|| self.symbols(name).map(stated).fold(1, u64::max)),
            least: if object.is_none() { size } else { 0 },
            name: Some(Arc::clone(name)),
            ..Root::new(kind, self.space_of(ty), [address, g.word(width, 0), above])
        };
        if let Some((ours, _)) = variable.filter(|(it, _)| it.linkage == Linkage::Local && !it.is_constant) {
            let is_same = |it: &&Symbol| matches!(it, Symbol::Variable(it) if !it.is_constant && it.ty == ours.ty);
            let is_changed = self.is_all_ir && self.symbols(name).filter(is_same).count() < self.modules.len();
            self.distrust(g.truth(is_changed), "what the rest of the module does with a variable that was changed");
        }
        self.change_of(name).inspect(|change| self.gain(format!("{change} of @{name}")));
        *self.objects.globals.borrow_mut().entry(Arc::clone(name)).or_insert(self.roots.add(root))
    }

    /// A new root at `offset` in an object of the given input.
    pub(super) fn root_in(&self, g: &Graph, object: usize, offset: u64, ty: Scalar, kind: Kind) -> Option<usize> {
        let input = self.given()?;
        let object = input.objects.get(object)?;
        let words = [object.address.wrapping_add(offset), offset, object.size.wrapping_sub(offset)];
        Some(self.roots.add(Root::new(kind, self.space_of(ty), words.map(|word| g.word(ty.width(), word)))))
    }

    /// The root of the pointers that memory holds into an object of the given input.
    pub(super) fn root_of(&self, g: &Graph, object: usize, ty: Scalar, is_later: bool) -> Option<usize> {
        let (key, kind) = ((object, self.space_of(ty), is_later), if is_later { Kind::Later } else { Kind::Given });
        let known = self.objects.given.borrow().get(&key).copied();
        let root = known.or_else(|| self.root_in(g, object, 0, ty, kind))?;
        self.objects.given.borrow_mut().insert(key, root);
        Some(root)
    }

    /// The root of a new stack object. The before side may put its objects where the after side has its own, so an
    /// object of the after side takes the root of one that is as large, by name if it can. Numbers change
    /// from pass to pass, so with those it counts for more whether a call gets the object.
    pub fn stack_object(&self, g: &Graph, label: Label, ty: Scalar, size: Term, align: u64, is_before: bool) -> usize {
        let mut stack = self.objects.stack.borrow_mut();
        let fits = |slot: &Slot| {
            let root = self.roots.get(slot.root);
            let is_aligned = g.as_word(root.address).is_none_or(|address| address.is_multiple_of(align));
            slot.is_open && (root.above, root.space) == (size, self.space_of(ty)) && root.align <= align && is_aligned
        };
        let open = || (self.objects.first_open.get()..stack.len()).filter(|index| !is_before && fits(&stack[*index]));
        let (Label { name, is_passed }, find) =
            (label, |test: &dyn Fn(&Slot) -> bool| open().find(|it| test(&stack[*it])));
        let is_a_name = !name.bytes().all(|byte| byte.is_ascii_digit());
        let found = find(&|slot| slot.name == name && (is_a_name || slot.is_passed == is_passed))
            .or_else(|| find(&|slot| slot.is_passed == is_passed));
        if let Some(index) = found.or_else(|| open().next()) {
            stack[index].is_open = false;
            self.objects.first_open.set(
                (self.objects.first_open.get()..).find(|it| stack.get(*it).is_none_or(|it| it.is_open)).unwrap_or(0),
            );
            self.roots.raise_alignment(stack[index].root, align);
            return stack[index].root;
        }
        let address = match g.as_word(size).filter(|_| self.given.is_some()) {
            Some(size) => g.word(ty.width(), self.stack_address(ty.width(), size, align)),
            None if self.is_concrete() => g.word(ty.width(), self.stack_address(ty.width(), 1 << 20, align)),
            None => g.fresh(Role::Input, ty.width()),
        };
        let root = Root::new(Kind::Stack, self.space_of(ty), [address, g.like(size, 0), size]);
        stack.push(Slot {
            name: name.into(),
            is_passed,
            root: self.roots.add(Root { align, ..root }),
            is_open: is_before,
        });
        stack[stack.len() - 1].root
    }

    /// The stack takes the highest sixteenth of the address space that no object is in.
    fn stack_address(&self, width: u32, size: u64, align: u64) -> u64 {
        let top = self.objects.stack_top.get().unwrap_or_else(|| {
            let (room, input) = (1 << (width.min(48) - 4), self.given());
            let objects = input.as_ref().map_or(&[][..], |input| &input.objects);
            let is_free = |start: &u64| !objects.iter().any(|it| it.overlaps(&crate::Object::zeroed(*start, room)));
            (1..15).rev().map(|part| part * room).find(is_free).unwrap_or(room)
        });
        let address = top.next_multiple_of(align.max(STACK_ALIGNMENT));
        self.objects.stack_top.set(Some(address.wrapping_add(size) + 1));
        address
    }

    /// Whether the after side has an object in the place of this one of the before side.
    pub fn is_matched(&self, root: usize) -> bool {
        !self.objects.stack.borrow().iter().any(|slot| slot.root == root && slot.is_open)
    }

    /// The name of each stack object, and its root, in the order in which they were made.
    pub fn stack_objects(&self) -> Vec<(String, usize)> {
        self.objects.stack.borrow().iter().map(|slot| (slot.name.clone(), slot.root)).collect()
    }

    /// Where an object of one input starts.
    pub fn start_of(&self, g: &Graph, holder: Holder) -> Option<u64> {
        match holder {
            Holder::Object(index) => Some(self.given()?.objects.get(index)?.address),
            Holder::Stack(index) => g.as_word(self.roots.get(self.objects.stack.borrow().get(index)?.root).address),
        }
    }
}
