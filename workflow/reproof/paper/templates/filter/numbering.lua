-- Numbers headings, equations and exhibits as LaTeX does.

local output, counted_things, mathematics = require "output", require "counters", require "mathematics"
local statements = require "statements"
local typst, raw_block, between, anchor = output.typst, output.raw_block, output.between, output.anchor
local counters, targets, step = counted_things.counters, counted_things.targets, counted_things.step

-- The markers of pandoc.py.
local EXHIBIT, PART = "^\u{e002}(%d+)$", "\u{e003}"
local exhibits, latest
local in_appendix, contents = false, pandoc.List()

local function section_number(level)
  counters[level] = counters[level] + 1
  for deeper = level + 1, 3 do counters[deeper] = 0 end
  local first = in_appendix and string.char(64 + counters[1]) or tostring(counters[1])
  return table.concat({ first, table.unpack(counters, 2, level) }, ".")
end

local function heading(header)
  local title, number = header.content, nil
  local is_part = pandoc.utils.stringify(title):find(PART, 1, true)
  if is_part then
    counters.part = counters.part + 1
    title = pandoc.Inlines("Part " .. pandoc.utils.to_roman_numeral(counters.part) .. ". ")
      .. title:walk { Str = function(word) return pandoc.Str((word.text:gsub(PART, ""))) end }
  elseif header.level <= 3 and not header.classes:includes "unnumbered" then
    number = section_number(header.level)
    latest = { number = number, name = in_appendix and "Appendix" or "Section" }
  end
  local id = header.identifier ~= "" and header.identifier or "heading-" .. #contents + 1
  targets[id] = latest
  contents:insert { id = id, title = title, number = number, level = header.level, part = is_part }
  if typst then
    local opening = ("#heading(level: %d, outlined: %s, bookmarked: true, %s)["):format(
      header.level, (number or is_part) and "true" or "false",
      is_part and "supplement: [Part]" or number and 'numbering: (..) => "' .. number .. '" + h(0.6em)' or "")
    return pandoc.Plain(between(opening, title, ']#label("' .. id .. '")'))
  end
  if number then title = between('<span class="number">' .. number .. "</span> ", title, "") end
  return pandoc.Header(header.level + 1, title, { id, { is_part and "part" or nil } })
end

-- A generated table or figure becomes a marker with its number, which pandoc.py replaces.
local function generated(index)
  local exhibit = exhibits[tonumber(index)]
  local number = exhibit.label == "" and "" or step(exhibit.kind, exhibit.label).number
  return raw_block("\u{e005}" .. index .. ":" .. number .. "\u{e005}")
end

-- A table or figure that the author wrote in LaTeX.
local function captioned(element, kind, label)
  local first = element.caption.long[1]
  if not first then return end
  local target = step(kind, label)
  first.content = pandoc.Inlines(target.name .. " " .. target.number .. ": ") .. first.content
  element.caption.long[1] = first
  return element
end

-- \appendix and \label, which pandoc leaves as LaTeX.
local function raw_command(element)
  if element.text:match "^\\appendix[%s{}]*$" then
    in_appendix, counters[1] = true, 0
    return {}
  end
  local label = element.text:match("^\\label{(.*)}")
  if not label then return end
  targets[label] = latest
  return { anchor(label) }
end

local table_label, numbering
numbering = {
  traverse = "topdown",
  Header = function(header) return heading(header), false end,
  Math = function(formula) return mathematics(formula), false end,
  Para = function(paragraph)
    local index = pandoc.utils.stringify(paragraph):match(EXHIBIT)
    if index then return generated(index) end
  end,
  Div = function(div)
    if div.content[1] and div.content[1].t == "Table" then table_label = div.identifier end
    local statement, outside = statements.target(div), latest
    if not statement and not div.classes:includes "proof" then return end
    latest = statement or outside
    div.content = div.content:walk(numbering)
    latest = outside
    return statements.set_apart(div), false
  end,
  Table = function(element)
    local label = table_label or element.identifier
    table_label = nil
    return captioned(element, "table", label)
  end,
  Figure = function(element) return captioned(element, "figure", element.identifier) end,
  RawBlock = function(block)
    local replaced = raw_command(block)
    return replaced and (replaced[1] and pandoc.Plain(replaced) or {})
  end,
  RawInline = raw_command,
}

-- Gives the numbered blocks, and their headings.
return function(blocks, given_exhibits)
  exhibits = given_exhibits
  return blocks:walk(numbering), contents
end
