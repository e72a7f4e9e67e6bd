-- Reads the type definitions in scripts/types/, which say what a valid argument looks like.
--
-- A type is a list of alternatives, each one of { name }, { literal }, { items = type }, { key, value },
-- { tuple = types } or { fields }.

local definitions = { classes = {}, aliases = {}, functions = {} }

local parse_type

local function parse_list(text, at, closer, parse_item)
  while at <= #text and text:sub(at, at) ~= closer do
    at = text:match("^[%s,]*()", math.max(parse_item(at), at + 1))
  end
  return at + 1
end

local function parse_fields(text, at)
  local fields = {}
  return { fields = fields }, parse_list(text, text:match("^%s*()", at), "}", function(from)
    local name, optional, after = text:match("^%[?([%w_]+)%]?(%??):%s*()", from)
    local kind, rest = parse_type(text, after or from)
    if name then fields[#fields + 1] = { name = tonumber(name) or name, type = kind, optional = optional == "?" } end
    return rest
  end)
end

local function parse_simple(text, at)
  local literal, after = text:match('^"(.-)"()', at)
  if literal then return { literal = literal }, after end
  after = text:match("^fun%b():%s*[%w_.?]+()", at) or text:match("^fun%b()()", at)
  if after then return { name = "function" }, after end
  local opener, types = text:sub(at, at), {}
  local function add_type(from)
    local kind, rest = parse_type(text, from)
    types[#types + 1] = kind
    return rest
  end
  if opener == "{" then return parse_fields(text, at + 1) end
  if opener == "[" then return { tuple = types }, parse_list(text, at + 1, "]", add_type) end
  if opener == "(" then
    after = parse_list(text, at + 1, ")", add_type)
    return { group = types[1] }, after
  end
  if text:match("^table<", at) then
    after = parse_list(text, at + 6, ">", add_type)
    return { key = types[1], value = types[2] }, after
  end
  local name, rest = text:match("^([%w_.]*)()", at)
  return { name = name }, rest
end

function parse_type(text, at)
  local alternatives = {}
  repeat
    local kind
    kind, at = parse_simple(text, at)
    while text:match("^%[%]", at) do kind, at = { items = { kind } }, at + 2 end
    alternatives[#alternatives + 1] = kind
    if text:match("^%?", at) then alternatives[#alternatives + 1], at = { name = "nil" }, at + 1 end
    local next_at = text:match("^%s*|%s*()", at)
    at = next_at or at
  until not next_at
  return alternatives, at
end

local function parse_member(text)
  local name, optional, at = text:match("^%[?([%w_.]+)%]?(%??)%s+()")
  return name and { name = tonumber(name) or name, optional = optional == "?", type = (parse_type(text, at)),
                    read_only = text:find("[Rr]ead%-only") ~= nil }
end

function definitions.read(path)
  local class, alias, parameters, class_of_local = nil, nil, {}, {}
  for line in io.lines(path) do
    local tag, rest = line:match("^%-%-%-[@|](%a*)%s*(.*)")
    local owner, name = line:match("^function ([%w_.]+)[.:]([%w_]+)%(")
    if tag == "class" then
      local class_name, parents = rest:gsub("^%b() ", ""):match("^([%w_.]+):?(.*)")
      class = definitions.classes[class_name] or { name = class_name, fields = {}, parents = {} }
      definitions.classes[class_name] = class
      for parent in parents:gmatch("sinew%.[%w_]+") do table.insert(class.parents, parent) end
    elseif tag == "field" then
      class.fields[#class.fields + 1] = parse_member(rest)
    elseif tag == "param" then
      parameters[#parameters + 1] = parse_member(rest)
    elseif tag == "alias" then
      local alias_name, at = rest:match("^(%S+)%s*()")
      alias = at <= #rest and parse_type(rest, at) or {}
      definitions.aliases[alias_name] = alias
    elseif tag == "" then
      alias[#alias + 1] = parse_type(rest, 1)[1]
    elseif owner then
      definitions.functions[(class_of_local[owner] or owner) .. "." .. name], parameters = parameters, {}
    elseif line:match("^local [%w_]+ = {}") then
      class_of_local[line:match("^local ([%w_]+)")] = class.name
    end
  end
end

---A class's fields, with those of its parents.
function definitions.fields_of(class)
  if not class.all_fields then
    local all = table.move(class.fields, 1, #class.fields, 1, {})
    for _, parent in ipairs(class.parents) do
      local inherited = definitions.classes[parent] and definitions.fields_of(definitions.classes[parent]) or {}
      table.move(inherited, 1, #inherited, #all + 1, all)
    end
    class.all_fields = all
  end
  return class.all_fields
end

return definitions
