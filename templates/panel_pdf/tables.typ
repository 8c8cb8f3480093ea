// Tables. One that is too wide wraps its text, then takes smaller type, then turns its headers,
// and at last is split into runs of columns that each repeat the row labels.

// A `fixed` entry is a number and never wraps; `prose` is so long that a page may break inside it.
// A `tail` is what follows a number: letters, a mark or an interval.
#let entry(body, align, span: 1, fill: none, fixed: false, prose: false, tail: none) = (
  body: body,
  align: align,
  span: span,
  fill: fill,
  fixed: fixed,
  prose: prose,
  tail: tail,
)

// Widths of entries in ems, as they stand and with a line break after every word.
#let widest(bodies) = measure(stack(..bodies)).width / text.size + 0.01
#let widest-line(entries, face: it => it) = widest(entries.map(it => face(it.body)))
#let widest-word(entries, face: it => it) = calc.min(16, widest(entries.map(it => {
  if it.prose { return box(width: 11em) }
  show " ": linebreak()
  show regex("[-/]"): sign => sign + linebreak()
  face(it.body)
})))

// What each column needs, in ems: `most` with no wrapping, `least` with all possible wrapping,
// `turned` if its header stands upright, and `number` and `tail` for the two parts of "5.32 ab".
#let column-needs(head, body) = range((head + body).first().len()).map(x => {
  let own(rows) = rows.map(row => row.at(x)).filter(it => it.span == 1)
  let (cells, titles) = (own(body), own(head))
  let tail = widest(cells.map(it => it.tail).filter(it => it != none))
  let number = widest-line(cells.filter(it => it.fixed))
  let fixed = number + tail
  let words = cells.filter(it => not it.fixed)
  let whole = calc.max(fixed, widest-line(words))
  // A narrow column of words is hard to read.
  let wrapped = if whole < 6 { whole } else {
    calc.max(fixed, widest-word(words), calc.min(whole / 2.6, 11))
  }
  let title = widest-line(titles, face: strong)
  // The name of a group of columns takes an equal share from each.
  let group = calc.max(0, ..(head + body).map(row => row.at(x).at("share", default: 0)))
  (
    most: calc.max(whole, title, group),
    least: calc.max(wrapped, widest-word(titles, face: strong), calc.min(title / 3.5, 16), group),
    turned: calc.max(wrapped, if title > 12 { 2 } else { 1 }, group),
    title: title,
    number: number,
    tail: tail,
    centred: cells.any(it => it.tail != none),
  )
})

// Tell every place under a spanning entry where that entry starts, and its share of the width.
#let spread(row) = {
  if row.all(it => it.span == 1) { return row }
  let owner = none
  for (x, it) in row.enumerate() {
    if it.span == 1 { (it,) } else {
      if it.span > 1 {
        let share = widest-word((it,), face: strong) / it.span
        owner = it + (start: x, share: share)
      }
      (if owner == none { it + (span: 1) } else { owner },)
    }
  }
}

// Widths between `least` and `most` that fill `room`. Columns that need little get it first, so
// that short labels stay on one line and long sentences wrap.
#let share-out(least, most, room) = {
  let spare = calc.max(room - least.sum(), 0pt)
  let widths = least
  let order = range(least.len()).sorted(key: x => most.at(x) - least.at(x))
  for (done, x) in order.enumerate() {
    let extra = calc.clamp((most.at(x) - least.at(x)).pt(), 0, spare.pt() / (order.len() - done))
    widths.at(x) += extra * 1pt
    spare -= extra * 1pt
  }
  widths.map(width => width * calc.min(1, room / widths.sum()))
}

// Runs of columns that each fit in `room`: as few as possible, and then as even as possible.
#let runs(columns, widths, room) = {
  let pack(limit) = {
    let (found, used) = (((),), 0pt)
    for x in columns {
      if used + widths.at(x) > limit and found.last() != () {
        found.push(())
        used = 0pt
      }
      found.last().push(x)
      used += widths.at(x)
    }
    found
  }
  let fewest = pack(room).len()
  range(25, 51).map(n => pack(room * n / 50)).find(found => found.len() == fewest)
}

// The type size, padding and runs of columns that suit a table.
#let plan(needs, labels, room, can-turn) = {
  let all = range(needs.len())
  let total(key, size, pad) = needs.map(it => it.at(key) * size + 2 * pad).sum()
  let tries = (("least", 9pt, 5pt), ("least", 8.5pt, 4pt), ("least", 8pt, 2pt))
  // Letters must stand nearer to their own number than to the next.
  if needs.any(it => it.tail > 1.5) { tries.last() = ("least", 8pt, 3.5pt) }
  if can-turn { tries += (("turned", 8.5pt, 4pt), ("turned", 8pt, tries.last().last() - 0.2pt)) }
  for (key, size, pad) in tries {
    if total(key, size, pad) <= room { return (key: key, size: size, pad: pad, runs: (all,)) }
  }
  let split(key) = {
    let widths = needs.map(it => it.at(key) * 8.5pt + 8pt)
    let repeated = all.slice(0, calc.min(calc.max(labels, 1), all.len() - 1))
    let taken(columns) = columns.map(x => widths.at(x)).sum(default: 0pt)
    while taken(repeated) > 0.6 * room { _ = repeated.pop() }
    let found = runs(all.slice(repeated.len()), widths, room - taken(repeated))
    (key: key, size: 8.5pt, pad: 4pt, runs: found.map(run => repeated + run))
  }
  let level = split("least")
  if can-turn and split("turned").runs.len() + 1 < level.runs.len() { split("turned") } else { level }
}

// The entries of one row in the chosen columns, with their spans cut to those columns.
#let cut(row, columns) = {
  let kept = ()
  for x in columns {
    let it = row.at(x)
    if "start" in it and kept != () and kept.last().at("start", default: none) == it.start {
      kept.last().span += 1
    } else { kept.push(it + (span: 1, x: x)) }
  }
  kept
}

#let table-part(head, body, columns, needs, labels, chosen, room) = {
  let prose = body.any(row => row.any(it => it.prose))
  let (key, size, pad, ..) = chosen
  let widths(key) = columns.map(x => needs.at(x).at(key) * size + 2 * pad)
  let most = if key == "turned" {
    columns.map(x => needs.at(x).at(if x < labels { "most" } else { key }) * size + 2 * pad)
  } else { widths("most") }
  // Where not every header fits on one line, numbers with letters need the width more, to stand apart.
  if most.sum() > room {
    for (n, x) in columns.enumerate() {
      if needs.at(x).centred { most.at(n) = widths(key).at(n) }
    }
  }
  let shared = share-out(widths(key), most, room)
  // Spare width goes between the columns: all of it, unless the table is narrow.
  let spare = (room - shared.sum()) / columns.len()
  let air = if shared.sum() > 0.6 * room { spare } else { calc.min(spare, 8pt) }
  let cell(it, body, ..look) = table.cell(
    colspan: it.span,
    fill: it.fill,
    inset: (x: pad + air / 2, y: 0.42em),
    breakable: prose,
    ..look,
    body,
  )
  let title(it, last) = {
    let need = needs.at(it.x)
    if last and key == "turned" and it.x >= calc.max(labels, 1) and it.span == 1 {
      let length = calc.min(need.title, calc.max(need.least, 0.62 * need.title, 12))
      let upright = box(width: length * size, align(left, par(leading: 0.3em, strong(it.body))))
      cell(it, rotate(-90deg, reflow: true, upright), align: bottom + if it.align == left { left } else { center })
    } else {
      let group = if "start" in it and not last { (stroke: (bottom: 0.4pt + hairline)) } else { (:) }
      cell(it, strong(it.body), align: bottom + if need.centred { center } else { it.align }, ..group)
    }
  }
  let value(it) = if it.tail == none { cell(it, it.body, align: it.align + top) } else {
    let (number, tail, ..) = needs.at(it.x)
    cell(it, align: center + top, box({
      box(width: number * size, align(right, it.body))
      box(width: tail * size, align(left, it.tail))
    }))
  }
  // A column of no width ties the first rows, and the last, so that none is alone on a page.
  let tied = not prose and body.len() >= 6
  let tie(y) = if tied and y in (0, body.len() - 3) {
    table.cell(rowspan: 3, breakable: false, inset: 0pt)[]
  } else if not tied or (2 < y and y < body.len() - 3) { table.cell(inset: 0pt)[] }
  set text(size: size, number-width: "tabular")
  set par(leading: 0.42em, linebreaks: "simple")
  let header = table.header(
    table.hline(stroke: 0.8pt + accent),
    ..for (y, row) in head.enumerate() {
      (table.cell(inset: 0pt)[], ..cut(row, columns).map(it => title(it, y == head.len() - 1)))
    },
    table.hline(stroke: 0.5pt + accent),
  )
  table(
    columns: (0pt, ..shared.map(width => width + air)),
    stroke: (x, y) => if y > head.len() { (top: 0.25pt + hairline) },
    if head == () { table.hline(stroke: 0.8pt + accent) } else { header },
    ..for (y, row) in body.enumerate() {
      (tie(y), ..cut(row, columns).map(value)).filter(it => it != none)
    },
    table.hline(stroke: 0.8pt + accent),
  )
}

#let panel-table(head, body, labels: 0, caption: none, note: none) = block(
  width: 100%,
  above: 14pt,
  below: 16pt,
  layout(room => {
    set text(size: 9pt, number-width: "tabular")
    context {
      let width = calc.min(room.width, page.width - 2 * margin.x)
      let (head, body) = (head.map(spread), body.map(spread))
      let needs = column-needs(head, body)
      let can-turn = head != () and needs.all(it => it.title < 22)
      let chosen = plan(needs, labels, width, can-turn)
      for (n, columns) in chosen.runs.enumerate() {
        let last = n == chosen.runs.len() - 1
        let part = {
          if caption != none {
            block(sticky: true, below: 7pt, caption-text(caption, continued: n > 0))
          }
          let grid = table-part(head, body, columns, needs, labels, chosen, width)
          block(spacing: 0pt, sticky: last and note != none, grid)
          if last and note != none {
            block(above: 6pt, text(size: 8.5pt, fill: muted, par(leading: 0.45em, note)))
          }
        }
        let short = body.len() < 30 and measure(part, width: width).height < 0.42 * text-height()
        block(above: 14pt, breakable: not short, part)
      }
    }
  }),
)
