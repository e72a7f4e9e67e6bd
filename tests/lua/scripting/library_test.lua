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

sinew.test("loops over one table may nest, and __pairs is honoured", function(t)
  local source, visits = {}, 0
  for i = 1, 40 do source["k" .. i] = i end
  for _ in next, source do
    for _ in next, source do visits = visits + 1 end
  end
  t:equal(visits, 1600)
  t:equal(keys_by(pairs, setmetatable({}, { __pairs = function() return ipairs{ "a", "b" } end })), { 1, 2 })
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
