// (x - y) + y -> x
def sub_then_add : GICombineRule<
  (defs root:$root),
  (match (G_SUB $difference, $x, $y), (G_ADD $root, $difference, $y)),
  (apply (GIReplaceReg $root, $x))>;

// x + (0 - y) -> x - y. The new instruction gets the root's flags.
def add_of_negation : GICombineRule<
  (defs root:$root),
  (match (G_SUB $negated, 0, $y), (G_ADD $root, $x, $negated)),
  (apply (G_SUB $root, $x, $y))>;

def needless_freeze : GICombineRule<
  (defs root:$root),
  (match (G_FREEZE $root, $x), [{ return isSafe(${x}.getReg()); }]),
  (apply (GIReplaceReg $root, $x))>;
