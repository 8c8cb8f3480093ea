// Filling the pages. Where the next figure or table would leave much of a page empty, the page's
// figures shrink a little to let it in. Failing that, a numbered figure waits for the next page
// while the text and tables of its own section move up.
//
// This only predicts where Typst will break the pages, and forces no break. A wrong prediction
// costs a gap, never any content.

#let tolerable-gap = 0.2
#let least-share = 0.8

// Each run has a `body`, a `kind` and may be `headed`. The kinds are text, table, figure, float,
// break, and long: a table of several pages, which is not worth measuring.
#let paged(..runs) = context {
  let queue = runs.pos().rev()
  let (width, full) = (page.width - 2 * margin.x, text-height())
  let drawn(runs, share: 1) = {
    show <drawing>: it => if share == 1 { it } else { scale(share * 100%, reflow: true, it) }
    runs.map(run => run.body).join()
  }
  // A run's height, with the space above it. Typst keeps all that it measures in memory, so each
  // run is measured alone and the heights are added up.
  let height(run, placed, share: 1) = {
    let before = if placed != () {
      block(height: 0pt, below: if placed.last().kind == "text" { auto } else { 16pt })
    }
    measure(before + drawn((run,), share: share), width: width).height
  }
  let figures = queue.filter(run => run.kind in ("figure", "float")).len()
  // `placed` are the runs on this page so far, and `used` is its height, with whatever is above them.
  let (used, placed) = (here().position().y - margin.top + 14pt, ())
  while queue != () and (figures > 0 or placed.any(run => run.kind in ("figure", "float"))) {
    let run = queue.pop()
    if run.kind in ("break", "long") {
      drawn(placed + (run,))
      (used, placed) = (if run.kind == "long" { full / 2 } else { 0pt }, ())
      continue
    }
    let (needs, gap) = (height(run, placed), full - used)
    let is-figure = run.kind in ("figure", "float")
    let is-whole = is-figure or run.kind == "table" and needs < (short-table + 0.06) * full
    if needs <= gap or used == 0pt and is-whole {
      used += needs
      placed.push(run)
    } else if not is-whole and gap > 0.12 * full {
      // It breaks across pages, and a table repeats its header on each. Some space is lost too.
      drawn(placed + (run,))
      let repeated = if run.kind == "table" { 70pt } else { 35pt }
      (used, placed) = (calc.rem((needs - gap).pt(), full.pt()) * 1pt + repeated, ())
    } else {
      let excess = needs - gap + 8pt
      let savings = if gap > tolerable-gap * full {
        let drawings = (placed + (run,)).filter(it => it.kind in ("figure", "float"))
        drawings.map(it => height(it, ()) - height(it, (), share: least-share)).sum(default: 0pt)
      } else { 0pt }
      if excess < savings {
        drawn(placed + (run,), share: 1 - excess / savings * (1 - least-share))
        (used, placed) = (0pt, ())
      } else {
        while run.kind == "float" and gap > tolerable-gap * full and queue != () {
          let next = queue.last()
          if next.headed or next.kind not in ("text", "table") { break }
          used += height(next, placed)
          if used > full { break }
          placed.push(queue.pop())
        }
        drawn(placed)
        (used, placed) = (0pt, ())
        queue.push(run)
        continue
      }
    }
    if is-figure { figures -= 1 }
  }
  drawn(placed + queue.rev())
}
