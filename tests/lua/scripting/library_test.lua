local function keys_by(iterate, source)
  local keys = {}
  for key in iterate(source) do keys[#keys + 1] = key end
  return keys
end

local function with_next(source) return next, source end

local function shuffled(list)
  local copy = table.move(list, 1, #list, 1, {})
  for i = #copy, 2, -1 do
    local other = math.random(i)
    copy[i], copy[other] = copy[other], copy[i]
  end
  return copy
end

sinew.test("keys come in one order, however the table was filled", function(t)
  local ordered = { 1, 2, 3, 50, math.maxinteger, -math.huge, math.mininteger, -1, 0, 0.5, "", "a", "a\0", "ab" }
  for i = 100, 180 do ordered[#ordered + 1] = "long name " .. i end
  for _, key in ipairs{ false, true, {}, function() return t end, sinew.vec3(0, 0, 0), coroutine.create(print), {} } do
    ordered[#ordered + 1] = key
  end
  for _ = 1, 200 do
    local share, expected, source = math.random(), {}, {}
    for _, key in ipairs(ordered) do
      if math.random() < share then expected[#expected + 1] = key end
    end
    for _, key in ipairs(shuffled(expected)) do source[key] = 0 end
    for _, iterate in ipairs{ pairs, with_next } do
      local keys = keys_by(iterate, source)
      t:equal(#keys, #expected)
      for i, key in ipairs(keys) do assert(rawequal(key, expected[i])) end
    end
  end
end)

sinew.test("keys may be cleared during a loop", function(t)
  for _, size in ipairs{ 6, 100 } do
    for _, iterate in ipairs{ pairs, with_next } do
      for _, sign in ipairs{ 1, -1 } do
        local source, visits = {}, 0
        for i = 1, size do source[sign * i] = i end
        for key in iterate(source) do
          visits, source[key], source[key + 1] = visits + 1, nil, nil
        end
        t:equal({ visits, next(source) }, { size // 2 })
      end
    end
  end
end)

sinew.test("next gives a few names by their bytes, and sees one that is added ahead of it", function(t)
  local names = { "", "\0", "a", "a\0", "a\0a", "a\0b", "ab", "abcdefghi", "abcdefghj", "b", "z", "\200", "\255" }
  for first = 1, #names - 2 do
    for last = first + 2, #names do
      local source, seen = {}, {}
      for i = first, last - 1 do source[names[i]] = true end
      for key in next, source do
        seen[#seen + 1] = key
        if #seen == 2 then source[names[last]] = true end
      end
      t:equal(seen, table.move(names, first, last, 1, {}))
    end
  end
end)

sinew.test("loops over one table may nest, and __pairs is honoured", function(t)
  local source, visits = {}, 0
  for i = 1, 40 do source["k" .. i] = i end
  for _ in next, source do
    for _ in next, source do visits = visits + 1 end
  end
  t:equal(visits, 1600)
  t:equal(keys_by(pairs, setmetatable({}, { __pairs = function() return ipairs{ "a", "b" } end })), { 1, 2 })
end)

sinew.test("the order holds as keys come and go, and a loop keeps to the keys that it began with", function(t)
  local universe = {}
  for i = 1, 70 do universe[#universe + 1] = i end
  for i = -30, -1 do universe[#universe + 1] = i + 0.5 end
  for i = 100, 160 do universe[#universe + 1] = ("k%d"):format(i) end
  for i = 100, 120 do universe[#universe + 1] = ("long"):rep(20) .. i end
  for _, key in ipairs{ false, true, coroutine.create(print) } do universe[#universe + 1] = key end
  for _ = 1, 40 do universe[#universe + 1] = {} end
  local source = {}
  local function present()
    local keys = {}
    for _, key in ipairs(universe) do
      if source[key] then keys[#keys + 1] = key end
    end
    return keys
  end
  local function change(count, share)
    for _ = 1, count do source[universe[math.random(#universe)]] = math.random() < share or nil end
  end
  local function check(keys, expected)
    t:equal(#keys, #expected)
    for i, key in ipairs(keys) do assert(rawequal(key, expected[i])) end
  end
  for round = 1, 1500 do
    local share = round // 150 % 2 == 0 and 0.8 or 0.1
    change(({ 0, 1, 3, 40 })[math.random(4)], share)
    local expected = present()
    assert(rawequal(next(source), expected[1]))
    if round % 3 == 0 then check(keys_by(with_next, source), expected) end
    if round % 50 == 0 then collectgarbage() end
    if round % 2 == 0 then
      local iterate, state = pairs(source)
      change(20, share)
      keys_by(pairs, source)
      local left = {}
      for _, key in ipairs(expected) do
        if source[key] then left[#left + 1] = key end
      end
      check(keys_by(function() return iterate, state end), left)
    end
  end
end)

sinew.test("having been looped over keeps no key alive", function(t)
  local weak, set = setmetatable({}, { __mode = "k" }), {}
  local function fill_and_empty()
    for i = 1, 100 do
      local key = {}
      weak[key], set[key] = i, i
    end
    keys_by(pairs, weak)
    for key in pairs(set) do set[key] = nil end
  end
  coroutine.wrap(fill_and_empty)()
  collectgarbage()
  t:equal(next(weak), nil)
end)

sinew.test("next gives the key that follows one that is not there", function(t)
  for _, size in ipairs{ 3, 100 } do
    local source = { "one", "two", b = 1, d = 2 }
    for i = 1, size do source["z" .. i] = i end
    t:equal({ (next(source, "c")), (next(source, 1.0)), (next(source, 7)) }, { "d", 2, "b" })
    t:equal(next(source, {}), nil)
  end
end)

sinew.test("next sees a key that is added to a small table along the way", function(t)
  for size = 2, 30 do
    local source = {}
    for i = 1, size do source["k" .. 10 + i] = i end
    local second = next(source, (next(source)))
    source.k12b = true
    t:equal({ second, (next(source, second)) }, { "k12", "k12b" })
  end
end)

sinew.test("an order that contradicts itself raises no error, and loses no item", function(t)
  local list = {}
  for i = 1, 100 do list[i] = i end
  local sorted = shuffled(list)
  table.sort(sorted, function(a, b) return a <= b end)
  t:equal(sorted, list)
  table.sort(sorted, function() return math.random() < 0.5 end)
  table.sort(sorted)
  t:equal(sorted, list)
end)

sinew.test("sorting is stable", function(t)
  for size = 0, 150, 3 do
    local list, expected = {}, {}
    for i = 1, size do list[i] = { rank = math.random(5), first_place = i } end
    for rank = 1, 5 do
      for _, item in ipairs(list) do
        if item.rank == rank then expected[#expected + 1] = item end
      end
    end
    table.sort(list, function(a, b) return a.rank < b.rank end)
    t:equal(list, expected)
  end
end)

sinew.test("a sort that fails leaves the list as it was", function(t)
  local list = { 3, 1, "two" }
  t:fails(function() table.sort(list) end, "attempt to compare")
  t:equal(list, { 3, 1, "two" })
end)

sinew.test("the maths library agrees with known values", function(t)
  local half = 0.5
  for name, pair in pairs{
    sin = { math.sin(math.pi / 6), 0.5 }, cos = { math.cos(math.pi / 3), 0.5 }, tan = { math.tan(math.pi / 4), 1 },
    asin = { math.asin(0.5), math.pi / 6 }, acos = { math.acos(0.5), math.pi / 3 },
    atan = { math.atan(1, -1), 0.75 * math.pi }, exp = { math.exp(1), 2.718281828459045 },
    log = { math.log(10), 2.302585092994046 }, root = { 2 ^ half, math.sqrt(2) },
  } do
    t:near(pair[1], pair[2], 1e-15, name)
  end
  t:equal({ math.log(8, 2), math.log(1000, 10), 2 ^ (half * 20), (-2) ^ (half * 6) }, { 3, 3, 1024, -8 })
  for power = 0, 22 do t:equal(10 ^ power, tonumber("1e" .. power)) end
end)

sinew.test("random numbers fill their range evenly, and a seed repeats them", function(t)
  local counts = { 0, 0, 0, 0, 0, 0 }
  for _ = 1, 60000 do
    local face = math.random(6)
    counts[face] = counts[face] + 1
  end
  t:near(counts, { 10000, 10000, 10000, 10000, 10000, 10000 }, 400) -- over four standard deviations
  math.randomseed(5)
  local first = { math.random(), math.random(-3, 3) }
  math.randomseed(5)
  t:equal({ math.random(), math.random(-3, 3) }, first)
  t:fails(function() math.random(2, 1) end, "interval is empty")
end)

sinew.test("drawing has its own random stream", function(t)
  function sinew.draw() math.random() end
  math.randomseed(5)
  local expected = math.random()
  math.randomseed(5)
  t:draw()
  t:equal(math.random(), expected)
end)

sinew.test("vectors have no pool to run out of, and never expire", function(t)
  local a, b = sinew.vec3(3, 0, 4), sinew.vec3(0, 1, 0)
  local kept, shared, sum = a + b, a, nil
  for _ = 1, 1000000 do sum = a + b * 2 end
  a = a:normalized()
  t:step(600)
  t:equal({ sum, kept, shared }, { sinew.vec3(3, 2, 4), sinew.vec3(3, 1, 4), sinew.vec3(3, 0, 4) })
  t:near(a:length(), 1, 1e-6)
end)

sinew.test("garbage is measured, and the _xyz forms make none", function(t)
  local body = sinew.physics.body{ shape = sinew.physics.sphere(1) }
  local function garbage_of(update)
    sinew.update = update
    t:step(3)
    return sinew.stats().garbage_bytes
  end
  local idle = garbage_of(function() end)
  t:equal(garbage_of(function() for _ = 1, 100 do body:apply_force_xyz(body:position_xyz()) end end), idle)
  assert(garbage_of(function() for _ = 1, 100 do body:apply_force(body.position) end end) >= idle + 100 * 12)
end)

sinew.test("the collector keeps up without being asked", function(t)
  local most, text = 0, string.rep("x", 5000)
  function sinew.update()
    for i = 1, 200 do local _ = text .. i end
    most = math.max(most, collectgarbage("count"))
  end
  t:step(300) -- 300 MB in all
  assert(most < 60 * 1024, most)
end)
