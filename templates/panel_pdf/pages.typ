// Filling the pages. Where the next figure or table would leave much of a page empty, the page's
// figures shrink a little to let it in. Failing that, a numbered figure waits for the next page
// while the text and tables of its own section move up.
//
// This only predicts where Typst will break the pages, and forces no break. A wrong prediction
// costs a gap, never any content.

#let tolerable-gap = 0.2
#let least-share = 0.8

// Each run has a `body`, a `kind` (text, table, figure, float or break), and may be `headed`.
#let paged(..runs) = context {
  let queue = runs.pos().rev()
  if queue.all(run => run.kind not in ("figure", "float")) {
    return runs.pos().map(run => run.body).join()
  }
  let (width, full) = (page.width - 2 * margin.x, text-height())
  let drawn(runs, share) = {
    show <drawing>: it => if share == 1 { it } else { scale(share * 100%, reflow: true, it) }
    runs.map(run => run.body).join()
  }
  // `used` is the height above these runs: the title, or the end of what the last page began.
  let height(used, runs, share: 1) = used + measure(drawn(runs, share), width: width).height
  let (used, placed) = (here().position().y - margin.top + 14pt, ())
  while queue != () {
    let run = queue.pop()
    if run.kind == "break" {
      drawn(placed, 1) + run.body
      (used, placed) = (0pt, ())
      continue
    }
    let needed = height(used, placed + (run,))
    if needed <= full {
      placed.push(run)
      continue
    }
    let gap = full - height(used, placed)
    let is-short = run.kind == "table" and needed - full + gap < (short-table + 0.06) * full
    if run.kind in ("text", "table") and not is-short and gap > 0.12 * full {
      // It breaks across pages, and a table repeats its header on each.
      drawn(placed + (run,), 1)
      let repeated = if run.kind == "table" { 28pt } else { 6pt }
      let rest = calc.rem((needed - full).pt(), (full - repeated).pt()) * 1pt
      (used, placed) = (rest + repeated + 14pt, ())
      continue
    }
    if gap > tolerable-gap * full {
      let least = height(used, placed + (run,), share: least-share)
      if least < full - 8pt {
        let excess = (needed - full + 8pt) / (needed - least)
        drawn(placed + (run,), 1 - excess * (1 - least-share))
        (used, placed) = (0pt, ())
        continue
      }
      while run.kind == "float" and queue != () {
        let next = queue.last()
        if next.headed or next.kind not in ("text", "table") { break }
        if height(used, placed + (next,)) > full { break }
        placed.push(queue.pop())
      }
    }
    drawn(placed, 1)
    (used, placed) = (0pt, ())
    if gap < full { queue.push(run) } else { run.body }
  }
  drawn(placed, 1)
}
