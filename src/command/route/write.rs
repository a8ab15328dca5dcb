//! `:route --write`, which writes the graph as data or as a picture.

use crate::base::Result;
use crate::command::files::pictures::refuse_other_pictures;
use crate::command::{Args, Context, Opt, Reply, Word};
use crate::formats::extension;
use crate::formats::graph::{self, Target};
use crate::render::graph_to_svg;

pub(super) fn write(context: &mut Context, file: &Word, args: &Args) -> Result<Reply> {
    let graph = context.graph()?;
    let extension = extension(&file.path());
    refuse_other_pictures(file, &["svg", "dot", "gv"])?;

    let target = Target::for_extension(&extension, args.has(&Opt::ALLOW_FORMULAS));
    if file.text == "-" {
        return Ok(Reply::plain(move |_, out, notes| {
            graph::write(&graph, target, out, notes)
        }));
    }

    // cellsh cannot load a picture again, so writing one does not count as saving the graph.
    match extension.as_str() {
        "svg" => {
            let path = super::path::last_path(context)?;
            let picture = graph_to_svg(&graph, &path).map_err(|error| file.blame(error))?;
            context.write_file(file, args, |_, out, _| {
                Ok(out.write_all(picture.as_bytes())?)
            })?;
        }
        "dot" | "gv" => {
            let path = super::path::last_path(context)?;
            context.write_file(file, args, |_, out, _| graph::write_dot(&graph, &path, out))?;
        }
        _ => {
            context.write_file(file, args, |_, out, notes| {
                graph::write(&graph, target, out, notes)
            })?;
            context.session.mark_graph_saved();
        }
    }
    Ok(context.feedback(|| format!("Wrote the graph to {}", file.text)))
}
