//! The table engine: a sparse union-find whose roots hold the values.
//!
//! Unions go by size and paths are never compressed, so reading never writes and every union can
//! be undone exactly. A group's members are linked in a ring, and the roots that show one text are
//! linked in a list, so UNMERGE costs the size of the group and a replace at most its matches.
//!
//! Every method expects cells that lie inside the sheet.

mod edit;
mod groups;
mod operations;
mod ranges;
mod reshape;
mod slots;
mod texts;
mod unplaced;
mod value;

pub(crate) use crate::base::{Cell, Range, Size, column_letters, column_number, whole_number};
pub(crate) use edit::{Edit, Log, Unlogged};
pub(crate) use groups::Group;
pub(crate) use reshape::Axis;
use slots::Slots;
use texts::{NO_TEXT, TextId, Texts};
pub(crate) use unplaced::Unplaced;
pub(crate) use value::{Kind, NumberFormat, Text, Typed, Value, check_length};

type NodeId = u32;
/// Node 0 stands for every cell that was never touched: alone, and without a value.
const NO_NODE: NodeId = 0;

/// Tells merged groups apart, until the sheet next changes.
pub(crate) type GroupId = std::num::NonZeroU32;

pub(crate) struct Sheet {
    size: Size,
    slots: Slots,
    nodes: Vec<Node>,
    texts: Texts,
    /// By node. Kept beside the nodes because it stays empty unless a workbook was opened.
    types: Vec<Option<Typed>>,
}

struct Node {
    cell: Cell,
    links: Links,
    text: TextId,
    previous_holder: NodeId,
    next_holder: NodeId,
}

/// A node's place in its group.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Links {
    parent: NodeId,
    members: u32,
    next_member: NodeId,
}

impl Links {
    fn alone(node: NodeId) -> Self {
        Self {
            parent: node,
            members: 1,
            next_member: node,
        }
    }
}

impl Node {
    fn new(id: NodeId, cell: Cell) -> Self {
        Self {
            cell,
            links: Links::alone(id),
            text: NO_TEXT,
            previous_holder: NO_NODE,
            next_holder: NO_NODE,
        }
    }

    fn is_used(&self) -> bool {
        self.text != NO_TEXT || self.links.members > 1
    }
}

impl Sheet {
    pub(crate) fn new(size: Size) -> Self {
        let nodes = vec![Node::new(NO_NODE, Cell::default())];
        Self {
            size,
            slots: Slots::new(),
            nodes,
            texts: Texts::new(),
            types: Vec::new(),
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub(crate) fn text(&self, cell: Cell) -> Option<&Text> {
        self.texts.get(self.node(self.root_at(cell)).text)
    }

    pub(crate) fn value(&self, cell: Cell) -> Option<Value> {
        self.value_of(self.root_at(cell))
    }

    /// The cell's group, if it is merged.
    pub(crate) fn group_id(&self, cell: Cell) -> Option<GroupId> {
        GroupId::new(self.root_at(cell)).filter(|root| self.node(root.get()).links.members > 1)
    }

    pub(crate) fn group_size(&self, cell: Cell) -> usize {
        self.node(self.root_at(cell)).links.members as usize
    }

    /// Whether the cell has a value or is merged.
    pub(crate) fn is_used(&self, cell: Cell) -> bool {
        self.node(self.root_at(cell)).is_used()
    }

    /// Each distinct text once, in no particular order.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.texts.is_empty() && !self.nodes.iter().any(Node::is_used)
    }

    /// From A1 to the last row and the last column that have a value or a merge.
    pub(crate) fn used_range(&self) -> Option<Range> {
        let used = (0..)
            .zip(&self.nodes)
            .filter(|(id, node)| node.is_used() || node.links.parent != *id);
        let last = used.map(|(_, node)| node.cell).reduce(Cell::farthest)?;
        Some(Range {
            first: Cell::A1,
            last,
        })
    }

    /// Roughly the memory that dropping the sheet would free.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.slots.heap_bytes()
            + self.texts.heap_bytes()
            + size_of_val(&*self.nodes)
            + size_of_val(&*self.types)
    }

    #[inline]
    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline]
    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    #[inline]
    fn place(&self, cell: Cell) -> usize {
        debug_assert!(self.size.contains(cell));
        ((cell.row - 1) * self.size.columns() + cell.column - 1) as usize
    }

    #[inline]
    fn node_at(&self, cell: Cell) -> NodeId {
        self.slots.get(self.place(cell))
    }

    /// The cell's node, made now if this is its first use.
    #[inline]
    fn touch(&mut self, cell: Cell) -> NodeId {
        match self.node_at(cell) {
            NO_NODE => self.add_node(cell),
            known => known,
        }
    }

    fn add_node(&mut self, cell: Cell) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node::new(id, cell));
        self.slots.set(self.place(cell), id);
        id
    }

    #[inline]
    fn root(&self, id: NodeId) -> NodeId {
        // Nearly every path is this short, and blind steps cost less than a mispredicted branch.
        let mut id = self.node(self.node(id).links.parent).links.parent;
        while self.node(id).links.parent != id {
            id = self.node(id).links.parent;
        }
        id
    }

    #[inline]
    fn root_at(&self, cell: Cell) -> NodeId {
        self.root(self.node_at(cell))
    }

    #[inline]
    fn typed(&self, root: NodeId) -> Option<&Typed> {
        self.types.get(root as usize)?.as_ref()
    }

    fn value_of(&self, root: NodeId) -> Option<Value> {
        let text = self.texts.get(self.node(root).text)?.clone();
        Some(Value {
            text,
            typed: self.typed(root).cloned(),
        })
    }

    fn members(&self, start: NodeId) -> impl Iterator<Item = NodeId> {
        let next =
            move |&id: &NodeId| Some(self.node(id).links.next_member).filter(|&next| next != start);
        std::iter::successors(Some(start), next)
    }
}
