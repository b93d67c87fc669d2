//! The form that blocks are brought into.

use laneproof_ir::arrange::{Draft, DraftBlock};
use laneproof_ir::{Constant, ErrorKind, Exit, Function, Result, Type, limits, ll};

fn read(body: &str) -> Result<Function> {
    ll::read(&format!("define i8 @f(i1 %c) {{\n{body}\n}}")).unwrap().definitions.remove(0).function
}

/// Block `n` leads to `targets[n]`, or with none returns.
fn arranged(targets: &[Vec<usize>]) -> Result<Function> {
    let block = |(index, targets): (usize, &Vec<usize>)| {
        let exit = match targets[..] {
            [] => Exit::Return,
            [only] => Exit::Jump(only),
            [if_true, if_false, ..] => {
                Exit::Branch { condition: Constant::int(Type::BOOL, 0).into(), if_true, if_false }
            }
        };
        DraftBlock::new(index.to_string(), exit)
    };
    Draft { function: Function::new("f"), blocks: targets.iter().enumerate().map(block).collect() }.arrange()
}

/// The blocks that a path from `start` reaches without entering `avoided`.
fn reached(targets: &[Vec<usize>], start: usize, avoided: usize) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; targets.len()], vec![start]);
    while let Some(block) = pending.pop() {
        if block != avoided && !std::mem::replace(&mut is_reached[block], true) {
            pending.extend(&targets[block]);
        }
    }
    is_reached
}

/// Whether no cycle is left without the edges that lead back to a dominator.
fn is_reducible(targets: &[Vec<usize>]) -> bool {
    let forward = |from: usize| targets[from].iter().copied().filter(|to| reached(targets, 0, *to)[from]).collect();
    let forward: Vec<Vec<usize>> = (0..targets.len()).map(forward).collect();
    (0..targets.len()).all(|from| forward[from].iter().all(|to| !reached(&forward, *to, usize::MAX)[from]))
}

#[test]
fn random_graphs_get_the_documented_form_or_are_irreducible() {
    let mut state = 1u64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % end
    };
    for _ in 0..5000 {
        let count = 2 + below(10);
        let given: Vec<Vec<usize>> =
            (0..count).map(|_| (0..below(6).min(2)).map(|_| 1 + below(count - 1)).collect()).collect();
        let result = arranged(&given);
        assert_eq!(result.is_ok(), is_reducible(&given), "{given:?}");
        let Ok(function) = result else { continue };
        assert_eq!(Draft::of(function.clone()).arrange().as_ref(), Ok(&function));
        let targets: Vec<Vec<usize>> = function.blocks.iter().map(|block| block.exit.targets()).collect();
        let Some(last) = targets.len().checked_sub(1) else { continue };
        assert_eq!(function.blocks.iter().position(|block| block.exit == Exit::Return), Some(last));
        assert!(!reached(&targets, 0, usize::MAX)[..last].contains(&false));
        for range in function.loops() {
            let header = *range.start();
            let is_in_loop = |block: &usize| {
                let leads_back = |from: usize| from >= header && targets[from].contains(&header);
                let closes = reached(&targets, *block, header).iter().enumerate().any(|(at, is)| *is && leads_back(at));
                *block == header || closes && !reached(&targets, 0, header)[*block]
            };
            assert!((0..last).filter(is_in_loop).eq(range.clone()), "{given:?}");
            assert!(range.clone().all(|block| !reached(&targets, 0, header)[block]), "{given:?}");
        }
    }
}

#[test]
fn the_most_blocks_are_arranged_and_more_are_refused() {
    let ladder = |count: usize| (1..count).map(|next| vec![next, count - 1]).chain([vec![]]).collect::<Vec<_>>();
    assert_eq!(arranged(&ladder(limits::BLOCKS)).unwrap().blocks.len(), limits::BLOCKS);
    assert!(arranged(&ladder(limits::BLOCKS + 1)).unwrap_err().message.contains("limit"));
}

#[test]
fn an_edge_can_be_taken_out_of_a_draft() {
    let function = read("a: br i1 %c, label %b, label %d\nb: br label %d\nd: %r = phi i8 [1, %a], [2, %b]\nret i8 %r");
    let mut draft = Draft::of(function.unwrap());
    draft.set_exit(0, Exit::Jump(2));
    assert_eq!(ll::print_instructions(&draft.arrange().unwrap()), ["%r = phi i8 [ 1, %a ]"]);
    assert_eq!(
        read("ret i8 0\nx: %r = add i8 %r, 1\nret i8 %r").map(|it| (it.blocks.len(), it.body.len())),
        Ok((0, 0))
    );
}

#[test]
fn malformed_control_flow_is_invalid() {
    let fork = "a: br i1 %c, label %b, label %d\nb: %x = add i8 1, 1\nbr label %d\nd:";
    for (body, message) in [
        (format!("{fork} ret i8 %x"), "every path"),
        (format!("{fork} %r = phi i8 [%x, %a], [%x, %b]\nret i8 %r"), "every path"),
        (format!("{fork} %r = phi i8 [1, %a]\nret i8 %r"), "no value for %b"),
        (format!("{fork} %r = phi i8 [1, %a], [2, %a], [1, %b]\nret i8 %r"), "two values"),
        (format!("{fork} %r = phi i8 [1, %a], [1, %b], [1, %d]\nret i8 %r"), "does not lead"),
        (format!("{fork} %y = add i8 1, 1\n%r = phi i8 [1, %a], [1, %b]\nret i8 %r"), "start of a block"),
        (format!("{fork} br label %a"), "entry"),
        (format!("{fork} br label %e"), "%e"),
        ("%x = add i8 %x, 1\nret i8 %x".into(), "every path"),
        ("%x = add i8 %y, 1\n%y = add i16 1, 1\nret i8 %x".into(), "i16"),
        ("switch i8 0, label %a [i8 1, label %a i8 1, label %a]\na: ret i8 0".into(), "each case"),
    ] {
        let error = read(&body).expect_err(&body);
        assert!(error.kind == ErrorKind::Invalid && error.message.contains(message), "{body}: {error}");
    }
}
