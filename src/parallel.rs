//! Spreads work over threads, and keeps its order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Does `work` for each item on up to `jobs` threads, and hands the results to `take` in the order of the items.
pub fn each<T: Sync, R: Send>(jobs: usize, items: &[T], work: impl Fn(&T) -> R + Sync, mut take: impl FnMut(R)) {
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        let start = |sender: mpsc::Sender<(usize, R)>| {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                indices.map_while(|index| sender.send((index, work(items.get(index)?))).ok()).count()
            })
        };
        let threads: Vec<_> = std::iter::repeat_n(sender, jobs.min(items.len())).map(start).collect();
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                take(result);
                due += 1;
            }
        }
        // Only a joined thread has stopped its solver process.
        threads
            .into_iter()
            .for_each(|thread| _ = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    });
}
