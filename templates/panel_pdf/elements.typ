// Everything on the page but tables. Jinja includes this file after the colours and fonts.

#let smallest = 7pt
#let scaled(share, body) = context text(size: calc.max(smallest, share * text.size), body)
#let text-height() = page.height - margin.top - margin.bottom

#let with-fallback(font) = (font, "Source Sans Pro", "DejaVu Sans").flatten()

// Sizes are those of Source Sans Pro, the figures' typeface. A wider font is set smaller.
#let enlargement(font) = {
  let width(font) = measure(text(font: font, size: 9pt)[Sweetness of 10.25 abc]).width
  calc.clamp(width("Source Sans Pro") / width(font), 0.75, 1.1)
}

#let house-style(body) = context {
  set text(
    font: with-fallback(body-font),
    size: 10.5pt * enlargement(with-fallback(body-font)),
    top-edge: 0.7em,
    fill: ink,
    ligatures: false,
    hyphenate: text.lang == "de", // its long words would leave deep gaps at the ends of lines
    overhang: false,
    number-type: "lining",
  )
  set par(leading: 6.8pt, spacing: 11.5pt, linebreaks: "optimized")
  set list(indent: 2pt, body-indent: 7pt, spacing: 8.5pt, marker: text(fill: accent)[•])
  set enum(indent: 2pt, body-indent: 6pt, spacing: 8.5pt)
  set sub(typographic: false, size: 0.78em)
  set super(typographic: false, size: 0.78em)
  show regex("[▲▼△▽]"): set text(size: 0.75em)
  show regex("(?-u:\\b)[A-Z]{1,2}-[^ -]+"): box // such as "E-Shiny"
  show link: set text(fill: accent)
  show heading: it => {
    let (size, above) = ((14.5pt, 20pt), (12pt, 16pt)).at(it.level - 1, default: (10.5pt, 13pt))
    let size = size * enlargement(with-fallback(heading-font))
    set text(font: with-fallback(heading-font), size: size, weight: "bold", fill: accent)
    set text(style: "italic") if it.level > 3
    block(above: above, below: 0.4 * size + 3pt, sticky: true, it.body)
  }
  body
}

#let margin-text(body) = {
  let font = with-fallback(body-font)
  text(font: font, size: 8.5pt * enlargement(font), fill: muted, body)
}

// A word stays whole unless it is wider than its line, and is then broken anywhere.
#let long-word(word) = box(layout(room => {
  if measure(word).width <= room.width + 0.01pt { word } else { word.clusters().map(box).join() }
}))

#let small-print(body) = scaled(0.85, body)
#let notice(body) = text(fill: muted, style: "italic", scaled(0.9, body))
#let inline-code(body) = text(font: code-font, scaled(0.82, body))
#let lead(body) = block(sticky: true, below: 0.8em, strong(body))
#let indented(body) = pad(left: 1.5em, body)
#let rule() = line(length: 100%, stroke: 0.5pt + hairline)

#let aside(body) = layout(room => {
  let boxed = block.with(width: 100%, inset: (x: 10pt, y: 8pt), fill: tint)
  let short = measure(boxed(body), width: room.width).height < text-height() / 4
  boxed(stroke: (left: 2pt + accent), breakable: not short, body)
})

#let headline(body) = block(below: 9pt, {
  set par(leading: 0.5em)
  text(font: with-fallback(heading-font), size: 1.4em, weight: "bold", fill: accent, hyphenate: false, body)
})
#let answer(body) = block(
  width: 100%,
  above: 12pt,
  below: 14pt,
  inset: (x: 13pt, y: 12pt),
  fill: tint,
  stroke: (left: 3pt + accent),
  body,
)

// Monospaced text shrinks as far as `smallest` to keep its lines whole, and then wraps.
#let monospaced(lines, columns, body, ..look) = block(
  width: 100%,
  breakable: lines > 12 or columns > 400,
  ..look,
  layout(room => {
    let fitting = room.width / (0.603 * calc.max(columns, 1))
    set text(font: code-font, size: calc.max(smallest, calc.min(8pt, fitting)))
    set par(leading: 0.6em, linebreaks: "simple")
    body
  }),
)
#let source-code = monospaced.with(fill: tint, inset: (x: 7pt, y: 7pt), radius: 2pt)
#let printout = monospaced.with(inset: (x: 7pt, y: 2pt), stroke: (left: 0.8pt + hairline))

// An image at its own size, or smaller if it would not fit.
#let fitted(source, width, height) = {
  let share = calc.min(1, width / source.width, height / source.height)
  let size = (width: share * source.width, height: share * source.height)
  image(source.file, alt: source.alt, ..size)
}
#let picture(source) = box(layout(room => fitted(source, room.width, 0.9 * text-height())))

// Sizes are in ems. STIX runs a little smaller than Source Sans Pro.
#let formula(file, tex, width, height, depth, display: false) = context {
  let em = 1.02 * text.size / enlargement(text.font)
  let source = (file: file, alt: tex, width: width * em, height: height * em)
  let drawing = layout(room => fitted(source, room.width, text-height()))
  if display { block(width: 100%, breakable: false, align(center, drawing)) } else {
    // Only a tall formula pushes its neighbouring lines apart.
    let below = calc.min(depth, 0.3)
    let above = calc.min(calc.max(height - depth - 0.65, 0), 0.3)
    box(baseline: (depth - below) * em, inset: (top: -above * em, bottom: -below * em), drawing)
  }
}

#let caption-text(caption, continued: false) = {
  set text(size: 0.9em)
  set par(leading: 0.6em)
  text(weight: "bold", fill: accent, caption.label + ". ")
  if continued { emph(words.continued) } else { caption.body }
}

#let panel-figure(source, caption) = block(
  width: 100%,
  above: 13pt,
  below: 15pt,
  breakable: false,
  layout(room => {
    let legend = if caption != none { block(above: 7pt, caption-text(caption)) }
    // Leave room for a heading above.
    let height = text-height() - measure(legend, width: room.width).height - 36pt
    align(center)[#block(fitted(source, room.width, calc.max(height, 100pt)))<drawing>]
    legend
  }),
)

#let title-block(title, subtitle: [], byline: [], logo: none, kind: [], description: []) = block(
  width: 100%,
  below: 16pt,
  grid(
    columns: (1fr, auto),
    column-gutter: if logo == none { 0pt } else { 18pt },
    align: (left + bottom, right + top),
    {
      set par(leading: 0.45em, spacing: 8pt)
      if kind != [] { par(text(size: 0.85em, tracking: 0.08em, fill: muted, upper(kind))) }
      par(text(font: with-fallback(heading-font), size: 2.3em, weight: "bold", fill: accent, hyphenate: false, title))
      if subtitle != [] { par(text(size: 1.2em, subtitle)) }
      if description != [] { par(text(size: 1.05em, fill: muted, description)) }
      if byline != [] { par(text(size: 0.9em, fill: muted, byline)) }
    },
    if logo != none {
      context {
        let size = measure(logo)
        scale(100% * calc.min(120pt / size.width, 44pt / size.height), reflow: true, logo)
      }
    },
  ),
)

// The top two ranks of headings, in two columns once there are more than a few.
#let contents() = context {
  let entries = query(heading).filter(it => it.outlined and it.level <= 2)
  // Page one's small headings have no section above them.
  let first-section = entries.position(it => it.level == 1)
  let entries = if first-section == none { entries } else { entries.slice(first-section) }
  let listed(entries) = for it in entries {
    let leader = box(width: 1fr, inset: (x: 3pt), line(length: 100%, stroke: (paint: hairline, dash: "dotted")))
    let page = str(counter(page).at(it.location()).first())
    block(spacing: 6pt, inset: (left: (it.level - 1) * 10pt), link(it.location(), {
      show text: set text(fill: accent) // a heading may be white, on a background of its own
      it.body + leader + page
    }))
  }
  // Change column before a section, if one starts near the middle.
  let half = calc.ceil(entries.len() / 2)
  let starts = (half, half + 1, half - 1).filter(n => 0 < n and n < entries.len())
  let cut = (..starts.filter(n => entries.at(n).level == 1), half).first()
  if entries.len() > 0 {
    block(above: 16pt, below: 18pt, breakable: entries.len() > 40, {
      block(below: 8pt, sticky: true, text(font: with-fallback(heading-font), weight: "bold", fill: accent)[#words.contents])
      set text(size: 0.9em)
      set par(leading: 0.4em)
      grid(
        columns: (1fr, 1fr),
        column-gutter: 24pt,
        listed(entries.slice(0, cut)), listed(entries.slice(cut)),
      )
    })
  }
}
