// Tables, which arrive in parts that are already fitted to the page.

// A `prose` entry is so long that a page may break inside it.
#let entry(body, align, span: 1, fill: none, indent: 0pt, upright: 0pt, prose: false) = (
  body: body,
  align: align,
  span: span,
  fill: fill,
  indent: indent,
  upright: upright,
  prose: prose,
)

#let subheading(body) = text(size: 0.88em, weight: "regular", fill: muted, body)
#let apart(body) = h(1fr) + body

#let table-part(part, room) = {
  let (head, body, widths, size, padding, is-shaded) = part
  // Wider margins, or a box around the table, leave less room than was planned.
  let share = calc.min(1, room / widths.sum())
  let prose = body.any(row => row.any(it => it.prose))
  let cell(it, body, ..look) = table.cell(
    colspan: it.span,
    fill: it.fill,
    inset: (left: share * (padding + it.indent), right: share * padding, y: 0.45em),
    breakable: prose,
    ..look,
    body,
  )
  let bold = text.with(weight: "bold")
  let title(it) = if it.upright > 0pt {
    let words = box(width: it.upright, align(left, par(leading: 0.3em, bold(it.body))))
    cell(it, rotate(-90deg, reflow: true, words), align: bottom + center)
  } else {
    let group = if it.span > 1 { (stroke: (bottom: 0.4pt + hairline)) } else { (:) }
    cell(it, bold(it.body), align: bottom + it.align, ..group)
  }
  // A column of no width ties the first rows, and the last, so that none is alone on a page.
  let tied = not prose and body.len() >= 6
  let tie(y) = if tied and y in (0, body.len() - 3) {
    (table.cell(rowspan: 3, breakable: false, inset: 0pt)[],)
  } else if not tied or (2 < y and y < body.len() - 3) { (table.cell(inset: 0pt)[],) }
  set text(size: share * size * enlargement(text.font), number-width: "tabular", hyphenate: false)
  set par(leading: 0.48em, linebreaks: "simple")
  let header = table.header(
    ..for row in head { (table.cell(inset: 0pt)[], ..row.map(title)) },
    table.hline(stroke: if is-shaded { none } else { 0.8pt + accent }),
  )
  table(
    columns: (0pt, ..widths.map(width => share * width)),
    stroke: (x, y) => if is-shaded { 1.2pt + white } else if y > head.len() { (top: 0.25pt + hairline) },
    if head == () { table.hline(stroke: 0.8pt + accent) } else { header },
    ..for (y, row) in body.enumerate() {
      tie(y) + row.map(it => cell(it, it.body, align: it.align + top))
    },
    table.hline(stroke: if is-shaded { none } else { 0.5pt + hairline }),
  )
}

// The share of a page up to which a table is never split.
#let short-table = 0.25

#let panel-table(parts, caption, note) = for (n, part) in parts.enumerate() {
  let has-note = note != none and n == parts.len() - 1
  block(width: 100%, above: if caption == none { 9pt } else { 14pt }, below: 16pt, layout(room => {
    let whole = {
      if caption != none {
        block(sticky: true, below: 7pt, caption-text(caption, continued: n > 0))
      }
      block(spacing: 0pt, table-part(part, room.width))
      if has-note { block(above: 6pt, text(size: 0.85em, fill: muted, par(leading: 0.5em, note))) }
    }
    // Measuring costs as much as typesetting, and more rows than these are never a short table.
    let height = if part.body.len() <= 12 { measure(whole, width: room.width).height }
    block(breakable: height == none or height > short-table * text-height(), whole)
  }))
}
