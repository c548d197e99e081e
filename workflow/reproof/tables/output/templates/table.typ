<% set spanned = namespace(rows=0) %>
#{
let aligned(before, after, whole, rest) = box(width: before, align(right, box(whole))) + box(width: after, align(left, box(rest)))
let rule = 0.05em
let body = {
set text(size: << plan.size >>pt, hyphenate: false, number-width: "tabular")
set par(justify: false, first-line-indent: 0pt, leading: 0.5em)
show table: set block(below: 0.7em)
<% for block in plan.blocks %>
<% set count = block.columns|length %>
<% if not loop.first %>
block(sticky: true, above: 1.8em, below: 0.6em, width: << (block.width + layout.GAP)|em >>, align(left, emph[Continued]))
<% endif %>
table(
  columns: (<% for column in block.columns %><< (column.width + layout.GAP)|em >>, <% endfor %>),
  align: (<% for column in block.columns %><< "left" if column.flush_left else "center" >>, <% endfor %>),
  stroke: none,
  inset: (x: << (layout.GAP / 2)|em >>, y: 0.3em),
  table.header(
    table.hline(stroke: 0.08em), table.cell(colspan: << count >>, inset: 0.1em)[],
<% for row in block.table.spanners %>
    [], <% for first, spanner in layout.spanner_starts(row) %>table.cell(colspan: << spanner.span >>, align: center + bottom, block(width: 100%, inset: (bottom: 0.4em), stroke: (bottom: << "0.03em" if spanner.text else "none" >>))[<< spanner.text|breakable(block.span(first, spanner.span))|typst >>]), <% endfor +%>
<% endfor %>
<% for row in block.table.header %>
    <%+ for text in row.label_and_cells %>align(bottom, << cell(text, block.columns[loop.index0]) >>), <% endfor +%>
<% endfor %>
<% if block.table.header %>
    table.cell(colspan: << count >>, inset: 0.1em)[], table.hline(stroke: rule), table.cell(colspan: << count >>, inset: 0.1em)[],
<% endif %>
  ),
<% for panel in block.table.panels %>
<% set divider %>table.cell(colspan: << count >>, inset: (x: 0pt, y: 0.2em), line(length: 100%, stroke: rule)),<% endset %>
<% if panel.title %>
  table.header(level: 2, repeat: false, table.cell(colspan: << count >>, align: left, inset: (top: << "0.3em" if loop.first else "1em" >>), emph[<< panel.title|breakable(block.width)|typst >>])),
<% elif not loop.first %>
  << divider >>
<% endif %>
<% for row in panel.rows %>
<% if row.rule_above and not loop.first %>
  << divider >>
<% endif %>
<% if row.label or loop.first or row.rule_above %>
<% set kept = namespace(rows=1, open=true) %>
<% for later in panel.rows[loop.index:loop.index + 2] %><% set kept.open = kept.open and not later.label and not later.rule_above %><% set kept.rows = kept.rows + (1 if kept.open else 0) %><% endfor %>
<% set spanned.rows = kept.rows %>
  table.cell(rowspan: << kept.rows >>, breakable: false, par(hanging-indent: 0.8em, << cell(row.label, block.columns[0]) >>)),
<% elif spanned.rows < 1 %>
  [],
<% endif %>
<% set spanned.rows = spanned.rows - 1 %>
    <%+ for content in row.cells %><< cell(content, block.columns[loop.index], layout.holds_counts(row)) >>, <% endfor +%>
<% endfor %>
<% endfor %>
  table.footer(table.cell(colspan: << count >>, inset: 0.1em)[], table.hline(stroke: 0.08em)),
)
<% endfor %>
<% if table.notes %>
<% set width = plan.blocks[-1].width %>
block(above: 0.3em, width: << width|em >>, align(left, par(justify: true, text(size: << [plan.size, 9]|min >>pt)[<< table.notes|join(" ")|breakable(width)|typst >>])))
<% endif %>
}
<% if captioned %>
show figure: set block(breakable: << plan.is_long|lower >>)
set figure.caption(position: top)
figure(body, kind: table, caption: [<< table.title|breakable(30)|typst >>])
<% else %>
block(width: 100%, spacing: 1.4em, breakable: << plan.is_long|lower >>, align(center, body))
<% endif %>
}
