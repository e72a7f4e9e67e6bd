local storage = sinew.storage

---@param depth integer
---@return any
local function random_value(depth)
  local kind = math.random(depth < 4 and 8 or 6)
  if kind == 1 then return math.random(2) == 1 end
  if kind == 2 then return math.random(0) end
  if kind == 3 then return (math.random() - 0.5) * 10 ^ math.random(-300, 300) end
  if kind == 4 then return string.char(0, math.random(0, 255)):rep(math.random(0, 200)) end
  if kind == 5 then return sinew.vec3(math.random(), -math.random(), 1e9) end
  if kind == 6 then return sinew.quat.euler(math.random(), math.random(), math.random()) end
  local items = {}
  for i = 1, math.random(0, 6) do
    items[({ i, "key " .. i, i + 0.5, -i, i % 2 == 0 })[math.random(5)]] = random_value(depth + 1)
  end
  return items
end

sinew.test("any table comes back exactly", function(t)
  for _ = 1, 300 do
    local data = { random_value(1), random_value(1) }
    storage.save("slot", data)
    t:equal(storage.load("slot"), data)
  end
  storage.save("slot", { 1, 1.0, math.mininteger, math.huge })
  local loaded = assert(storage.load("slot"))
  t:equal(loaded, { 1, 1, math.mininteger, math.huge })
  t:equal({ math.type(loaded[1]), math.type(loaded[2]) }, { "integer", "float" })
end)

sinew.test("what was never saved, or was deleted, is nil", function(t)
  t:equal({ storage.load("slot") }, {})
  storage.save("slot", {})
  t:equal(storage.load("slot"), {})
  storage.delete("slot")
  t:equal({ storage.load("slot") }, {})
end)

sinew.test("what cannot be saved is named, and the earlier save stays", function(t)
  storage.save("slot", { level = 3 })
  local loop, deep, wide = {}, {}, { ("x"):rep(1 << 16) }
  loop.inner = { loop }
  for _ = 1, 200 do deep = { deep } end
  for _ = 1, 40 do wide = { wide, wide } end
  local body = sinew.physics.body{ shape = sinew.physics.sphere(1) }
  t:fails(function() storage.save("slot", { items = { 1, print } }) end, "table.items[2] is a function")
  t:fails(function() storage.save("slot", { hero = body }) end, "table.hero cannot be saved")
  t:fails(function() storage.save("slot", { [{}] = 1 }) end, "key")
  t:fails(function() storage.save("slot", loop) end, "table.inner[1] is a table that contains itself")
  t:fails(function() storage.save("slot", deep) end, "too deeply")
  t:fails(function() storage.save("slot", wide) end, "too large")
  t:equal(storage.load("slot"), { level = 3 })
end)

sinew.test("a name cannot leave the folder", function(t)
  for _, name in ipairs{ "", ".", "..", "../x", "/x", "a/b", "a\\b", "c:x", "a\0b", "a\nb", ("x"):rep(101) } do
    t:fails(function() storage.save(name, {}) end, "name")
    t:fails(function() storage.load(name) end, "name")
    t:fails(function() storage.delete(name) end, "name")
  end
  storage.save("Partie n° 1.bak", { 1 })
  t:equal(storage.load("Partie n° 1.bak"), { 1 })
end)

sinew.test("a rotation comes back as it was made, of whatever length", function(t)
  sinew.storage.save("turn", { sinew.quat(1, 2, 3, 4) })
  t:equal(sinew.storage.load("turn"), { sinew.quat(1, 2, 3, 4) })
end)
