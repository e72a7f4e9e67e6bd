-- Ways of using tables, for tables_bench.py. Runs the case that is named, so many times; or lists them all.
local SIZE = 1000

local function filled(size, key_of)
  local result = {}
  for i = 1, size do result[key_of(i)] = i end
  return result
end

local function name(i) return "key" .. i end
local function object() return {} end
local function index(i) return i end

local function loop(size, key_of)
  local source = filled(size, key_of)
  return function()
    for _ = 1, SIZE // size do
      local sum = 0
      for _, value in pairs(source) do sum = sum + value end
    end
  end
end

local function next_loop(size)
  local source = filled(size, name)
  return function()
    for _ = 1, SIZE // size do
      local sum = 0
      for _, value in next, source do sum = sum + value end
    end
  end
end

local CASES = {
  { "pairs, a list of 1,000", function() return loop(SIZE, index) end },
  { "pairs, 1,000 names", function() return loop(SIZE, name) end },
  { "pairs, 1,000 objects", function() return loop(SIZE, object) end },
  { "pairs, 30 names", function() return loop(30, name) end },
  { "pairs, 5 names", function() return loop(5, name) end },
  { "pairs, 1,000 names of which 10 are new", function()
    local source, last = filled(SIZE, name), SIZE
    return function()
      for i = last + 1, last + 10 do source[name(i - SIZE)], source[name(i)] = nil, i end
      last = last + 10
      local sum = 0
      for _, value in pairs(source) do sum = sum + value end
    end
  end },
  { "filling 1,000 names, then pairs once", function() return function() loop(SIZE, name)() end end },
  { "a loop with next, 1,000 names", function() return next_loop(SIZE) end },
  { "a loop with next, 30 names", function() return next_loop(30) end },
  { "a loop with next, 5 names", function() return next_loop(5) end },
  { "filling 1,000 names, then draining with next", function()
    return function()
      local set = filled(SIZE, name)
      for _ = 1, SIZE do set[next(set)] = nil end
    end
  end },
  { "next(t) == nil, 1,000 names", function()
    local source = filled(SIZE, name)
    return function() for _ = 1, 100 do local _ = next(source) == nil end end
  end },
  { "breaking out of pairs, 1,000 names", function()
    local source = filled(SIZE, name)
    return function()
      for _ = 1, 100 do
        for _, value in pairs(source) do
          if value > 0 then break end
        end
      end
    end
  end },
  { "v.x, against a table's field", function()
    local v = sinew and sinew.vec3(1, 2, 3) or { x = 1.0 }
    return function()
      local sum = 0
      for _ = 1, SIZE do sum = sum + v.x end
    end
  end },
}

local function run(arguments)
  for _, case in ipairs(CASES) do
    if not arguments[1] then print(case[1]) end
    if case[1] == arguments[1] then
      local round = case[2]()
      for _ = 0, tonumber(arguments[2]) do round() end
    end
  end
end

if sinew then sinew.load = run else run{ ... } end
