//! Image instructions, each as a call of its [intrinsic](super::intrinsic). What is checked is how the coordinates, the
//! data and the result are laid out in registers, and every switch.

use super::intrinsic::{self, Argument, Site, gathered, in_words};
use super::reader::Reader;
use crate::text::syntax::{Statement, Word};
use laneproof_ir::formula::{Builder, bits_of, lane_width};
use laneproof_ir::{Bits, Error, Function, Operand, Result, Scalar, Type};

/// In the order of their numbers: the name, whether it has layers, and the coordinates that have a gradient.
const SHAPES: [(&str, bool, usize); 8] = [
    ("1d", false, 1),
    ("2d", false, 2),
    ("3d", false, 3),
    ("cube", true, 2),
    ("1darray", true, 1),
    ("2darray", true, 2),
    ("2dmsaa", false, 2),
    ("2darraymsaa", true, 2),
];

/// What an instruction says of its image's shape.
#[derive(Clone, Copy)]
pub enum Shape {
    Numbered(usize),
    /// Up to gfx9, the descriptor has the rest.
    Layered(bool),
}

pub struct Request {
    /// The intrinsic's name between `image.` and the shape, such as `sample.c.d`.
    pub name: String,
    pub shape: Shape,
    /// The components that it reads or writes. An atomic has none.
    pub mask: Option<u64>,
    pub data: Vec<Operand>,
    pub address: Vec<Operand>,
    pub descriptor: Operand,
    /// With whether the coordinates are in texels.
    pub sampler: Option<(Operand, i64)>,
    /// Which failures it reports.
    pub failures: i64,
    pub policy: i64,
    pub has_half_coordinates: bool,
    pub has_half_gradients: bool,
    pub has_half_data: bool,
    /// Each half of the data has a word of its own.
    pub is_spread: bool,
}

pub fn has_sampler(name: &str) -> bool {
    ["sample", "gather4", "getlod"].iter().any(|start| name.starts_with(start))
}

/// The name and the shape in `image.NAME.SHAPE`.
pub fn name_and_shape(intrinsic: &str) -> Option<(&str, Shape)> {
    let (name, shape) = intrinsic.strip_prefix("image.")?.rsplit_once('.')?;
    Some((name, Shape::Numbered(SHAPES.iter().position(|(known, ..)| *known == shape)?)))
}

impl Request {
    /// The address operands of types `params`. An offset, a bias and a reference have a word each. The gradients
    /// along each axis of the screen start a word, as do the coordinates.
    fn addresses(&self, builder: &mut Builder, params: &[&Type], axes: usize) -> Result<Option<Vec<Operand>>> {
        let has = |part: &&str| self.name.split('.').any(|own| own == *part);
        let extras = ["o", "b", "c"].into_iter().filter(has).count();
        let gradients = if has(&"d") || has(&"cd") { 2 * axes } else { 0 };
        let width = |is_half| if is_half { 16 } else { 32 };
        let count = self.address.iter().map(|words| builder.ty(words).width() / 32).sum();
        let words = builder.join(&self.address, &Type::Vector(count, Scalar::Int(32)))?;
        let (mut values, mut low) = (Vec::new(), 0u32);
        for (index, ty) in params.iter().enumerate() {
            if index <= extras || index <= extras + gradients && (index - extras) % axes == 0 {
                low = low.next_multiple_of(32);
            }
            let wanted = match index.checked_sub(extras) {
                None if has(&"b") && index == usize::from(has(&"o")) => width(self.has_half_coordinates),
                None => 32,
                Some(index) if index < gradients => width(self.has_half_gradients),
                Some(_) => width(self.has_half_coordinates),
            };
            if ty.width() != wanted || low + wanted > 32 * count {
                return Ok(None);
            }
            values.push(builder.slice(&words, low, ty)?);
            low += wanted;
        }
        Ok(Some(values))
    }

    fn arguments(&self, builder: &mut Builder, site: Site) -> Result<Option<Vec<Argument>>> {
        let is_own = |(number, (name, has_layers, _)): &(usize, &(&str, bool, usize))| {
            let suits = match self.shape {
                Shape::Numbered(own) => own == *number,
                Shape::Layered(own) => own == *has_layers,
            };
            suits && site.is(&format!("image.{}.{name}", self.name))
        };
        let Some((_, (.., axes))) = SHAPES.iter().enumerate().find(is_own) else { return Ok(None) };
        let params = site.params();
        let (first, after) =
            (self.data.len() + usize::from(self.mask.is_some()), if self.sampler.is_some() { 5 } else { 3 });
        let Some(address) = params.get(first..params.len().saturating_sub(after)) else { return Ok(None) };
        let texel =
            if self.data.is_empty() { site.result().member(&[0]).map_or(site.result(), |it| it.0) } else { params[0] };
        if self.mask.is_some() && (lane_width(texel) == 16) != self.has_half_data {
            return Ok(None);
        }
        let mut arguments = Vec::new();
        for words in &self.data {
            let Some(value) = gathered(builder, words, texel, self.is_spread)? else { return Ok(None) };
            arguments.push(Argument::Bits(value));
        }
        if let Some(own) = self.mask {
            // A load may leave out the components that nothing uses.
            let whole = site.literal(self.data.len()).filter(|whole| own & !whole == 0 && self.selects_components());
            arguments.push(Argument::Literal(whole.unwrap_or(own) as i64));
        }
        let Some(address) = self.addresses(builder, address, *axes)? else { return Ok(None) };
        arguments.extend(address.into_iter().chain([self.descriptor.clone()]).map(Argument::Bits));
        if let Some((sampler, is_in_texels)) = &self.sampler {
            arguments.extend([Argument::Bits(sampler.clone()), Argument::Literal(*is_in_texels)]);
        }
        arguments.extend([self.failures, self.policy].map(Argument::Literal));
        Ok(Some(arguments))
    }

    /// Whether the result has one lane for each bit of the mask. The others give four lanes of one component.
    fn selects_components(&self) -> bool {
        self.data.is_empty() && !self.name.starts_with("gather4") && !self.name.starts_with("msaa")
    }

    /// Appends the call, and gives what it leaves in its registers.
    pub fn make(&self, builder: &mut Builder, ir: &Function) -> Result<Option<Vec<Operand>>> {
        let Some((site, results)) = intrinsic::call(builder, ir, |builder, site| self.arguments(builder, site))? else {
            return Ok(None);
        };
        let Some((texel, own)) = results.first().zip(self.mask) else { return Ok(Some(results)) };
        let whole = site.literal(0).filter(|whole| own & !whole == 0).unwrap_or(own);
        let places: Vec<u32> = match self.selects_components() {
            true => {
                (0..4).filter(|bit| own >> bit & 1 == 1).map(|bit| (whole & ((1 << bit) - 1)).count_ones()).collect()
            }
            false => (0..4).collect(),
        };
        let ty = builder.ty(texel);
        let lane = |place: u32| match (place as usize) < ty.lane_count() {
            true => builder.lane(texel, place),
            false => builder.garbage(lane_width(&ty)),
        };
        let lanes = places.into_iter().map(lane).collect::<Result<_>>()?;
        Ok(Some([in_words(builder, lanes, self.is_spread)?, results[1..].to_vec()].concat()))
    }
}

/// The immediates of an instruction.
struct Switches {
    mask: i64,
    shape: Shape,
    is_in_texels: i64,
    policy: i64,
    a16: i64,
    tfe: i64,
    lwe: i64,
    d16: i64,
}

/// `None` for a layout that is not known, and for a descriptor of 128 bits.
fn switches(generation: u32, lacks_tfe: bool, mut numbers: Vec<i64>) -> Option<Switches> {
    if lacks_tfe && numbers.len() > 4 {
        numbers.insert(4, 0);
    }
    let (mask, shape, is_in_texels, policy, a16, tfe, lwe, rest) = match (generation, &numbers[..]) {
        (..10, &[mask, unorm, policy, a16, tfe, lwe, da, ref rest @ ..]) if generation == 9 || a16 == 0 => {
            (mask, Shape::Layered(da != 0), unorm, policy, a16, tfe, lwe, rest)
        }
        (10.., &[mask, dim, unorm, policy, 0, a16, tfe, lwe, ref rest @ ..]) => {
            (mask, Shape::Numbered(dim as usize), unorm, policy, a16, tfe, lwe, rest)
        }
        (12.., &[mask, dim, policy, 0, a16, tfe, ref rest @ ..]) if rest.len() < 2 => {
            (mask, Shape::Numbered(dim as usize), 1, policy, a16, tfe, 0, rest)
        }
        _ => return None,
    };
    let d16 = rest.first().copied().unwrap_or(0);
    (rest.len() < 2).then_some(Switches { mask, shape, is_in_texels, policy, a16, tfe, lwe, d16 })
}

impl<'t> Reader<'_, 't> {
    /// A load that may fail leaves its registers as they are, and the intrinsic promises zeros.
    fn expect_cleared(&mut self, statement: &Statement) -> Result<()> {
        let refusal =
            || Error::unsupported(statement.at, format!("{} into registers that are not cleared", statement.opcode));
        let tied = statement.implicit_uses.iter().find(|word| word.text.contains("tied-def")).ok_or_else(refusal)?;
        for low in (0..self.lifter.size(tied)?).step_by(32) {
            bits_of(&self.source(tied, low, &Type::int(32))?).filter(|bits| Bits::is_zero(bits)).ok_or_else(refusal)?;
        }
        Ok(())
    }

    pub(super) fn image(&mut self, statement: &Statement<'t>) -> Result<()> {
        let words = statement.opcode.trim_start_matches("IMAGE_").split("_V").next().unwrap_or_default();
        let (words, is_g16) = words.strip_suffix("_G16").map_or((words, false), |words| (words, true));
        let name = words.trim_end_matches("_NORTN").replace("GET_", "GET").to_lowercase().replace('_', ".");
        let (registers, numbers) =
            statement.args.split_at(statement.args.partition_point(|it| it.register().is_some()));
        let numbers = numbers.iter().map(Word::number).collect::<Result<_>>()?;
        let generation = self.processor.generation;
        let switches = switches(generation, statement.opcode.ends_with("_gfx90a"), numbers);
        let Switches { mask, shape, is_in_texels, mut policy, a16, tfe, lwe, d16 } =
            switches.filter(|it| it.is_in_texels != 0 || has_sampler(&name)).ok_or_else(|| statement.unsupported())?;
        let mut address = registers.iter().map(|word| self.lifter.register(word)).collect::<Result<Vec<_>>>()?;
        let sampler = has_sampler(&name).then(|| address.pop()).flatten().map(|it| (it, is_in_texels & 1));
        let descriptor = address.pop().filter(|_| !address.is_empty()).ok_or_else(|| statement.malformed())?;
        let is_atomic = name.starts_with("atomic");
        let mut data = Vec::from_iter((is_atomic || name.starts_with("store")).then(|| address.remove(0)));
        if is_atomic {
            // The mask counts the words of the data, and the first bit of the policy asks for the old value.
            let (width, parts) = (self.lifter.width(&data[0]), if name.ends_with("cmpswap") { 2 } else { 1 });
            if mask != (1 << (width / 32).min(8)) - 1 || (policy & 1 == 0) != statement.defs.is_empty() {
                return Err(statement.unsupported());
            }
            let (both, ty) = (data.remove(0), Type::int(width / parts));
            data = (0..parts).map(|part| self.builder().slice(&both, part * ty.width(), &ty)).collect::<Result<_>>()?;
            policy &= !1;
        }
        if tfe | lwe != 0 {
            self.expect_cleared(statement)?;
        }
        let request = Request {
            name,
            shape,
            mask: (!is_atomic).then_some(mask as u64),
            data,
            address,
            descriptor,
            sampler,
            failures: tfe & 1 | (lwe & 1) << 1,
            policy,
            has_half_coordinates: a16 != 0,
            has_half_gradients: is_g16 || a16 != 0 && generation < 10,
            has_half_data: d16 != 0,
            is_spread: d16 != 0 && super::processor::spreads_halves(self.call),
        };
        let made = request.make(&mut self.lifter.frame.builder, self.call.ir)?;
        self.define_words(statement, made)
    }
}
