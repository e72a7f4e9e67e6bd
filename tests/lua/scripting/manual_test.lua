-- Where Sinew replaces or drives a part of Lua, that part still does what the Lua 5.4 manual says.

local function closer(action) return setmetatable({}, { __close = action }) end

local function temporary_file(text)
  local path = os.tmpname()
  assert(io.open(path, "w")):write(text):close()
  return path, closer(function() os.remove(path) end)
end

sinew.test("what pairs returns can be used as next", function(t)
  local many = {}
  for i = 100, 199 do many["k" .. i] = i end
  for _, source in ipairs{ { 7, 8, 9 }, { a = 1, b = 2, c = 3 }, many } do
    local iterate, state, start = pairs(source)
    local first = next(source)
    t:equal({ iterate(state, start), iterate(state, start), (iterate(state, first)) },
      { first, first, (next(source, first)) })
    for _ = 1, 2 do
      local visits = 0
      for _ in iterate, state, start do visits = visits + 1 end
      t:equal(visits, source == many and 100 or 3)
    end
    t:equal({ iterate({ other = true }) }, { "other", true })
  end
  t:equal({ pairs({})({ 7 }) }, { 1, 7 })
end)

sinew.test("a loop that is left early keeps no weak keys alive", function(t)
  local weak = setmetatable({}, { __mode = "k" })
  collectgarbage("stop")
  for _ = 1, 100 do weak[{}] = true end
  next(weak, (next(weak)))
  collectgarbage()
  t:equal(next(weak), nil)
end)

sinew.test("io.lines closes its file at the end, and file:lines does not", function(t)
  local path, cleanup = temporary_file("a\nb\n")
  local _ <close> = cleanup
  local iterate, _, _, file = io.lines(path)
  t:equal({ iterate(), iterate(), iterate() }, { "a", "b" })
  t:equal(io.type(file), "closed file")
  t:fails(iterate, "already closed")
  local kept <close> = assert(io.open(path))
  for _ in kept:lines() do t:equal(io.type(kept), "file") end
  t:equal(io.type(kept), "file")
end)

sinew.test("a read or write that fails part of the way keeps its place", function(t)
  local file <close> = io.tmpfile()
  t:fails(function() file:write("abc", {}) end)
  file:write("d"):seek("set")
  t:fails(function() file:read(1, "x") end)
  t:equal(file:read("a"), "bcd")
end)

sinew.test("a temporary file outlasts any number of other open files", function(t)
  local path, cleanup = temporary_file("text")
  local _ <close> = cleanup
  local file, others = io.tmpfile():write("kept"), {}
  for i = 1, 200 do others[i] = assert(io.open(path)) end
  file:seek("set")
  t:equal({ file:read("a"), others[1]:read("a") }, { "kept", "text" })
end)

sinew.test("a path that cannot be one fails, and raises no error", function(t)
  t:equal(io.open(""), nil)
  t:equal(io.open(("x"):rep(5000)), nil)
end)

sinew.test("package.searchpath looks where require does", function(t)
  t:equal(package.searchpath("manual_test", "?.txt;" .. package.path), "manual_test.lua")
  local found, misses = package.searchpath("no.such", package.path)
  t:equal({ found, misses:find("no/such/init.lua") ~= nil }, { nil, true })
end)

sinew.test("the only locale is C", function(t)
  t:equal({ os.setlocale(), os.setlocale(""), os.setlocale("C"), os.setlocale("C.UTF-8") }, { "C", "C", "C" })
end)

sinew.test("the generational collector is left to itself", function(t)
  t:equal(collectgarbage("generational"), "incremental")
  local kept, seen = {}, setmetatable({}, { __mode = "v" })
  for i = 1, 50000 do kept[i] = {} end
  collectgarbage()
  seen[1] = {}
  t:step(5)
  t:equal({ #kept, #seen }, { 50000, 1 })
end)

sinew.test("a task that fails closes its variables with the error", function(t)
  local told
  t:fails(function()
    sinew.task(function()
      local _ <close> = closer(function(_, problem) told = problem end)
      error("broken", 0)
    end)
  end, "broken")
  t:equal(told, "broken")
end)

sinew.test("a long chain of coroutines that close one another is an error", function(t)
  local last
  for _ = 1, 30000 do
    local previous = last
    last = coroutine.create(function()
      local _ <close> = closer(function() assert(coroutine.close(previous)) end)
      coroutine.yield()
    end)
    coroutine.resume(last)
  end
  t:equal(coroutine.close(last), false)
end)

sinew.test("a shape that a finalizer has brought back can still be used", function(t)
  local pool = {}
  for round = 1, 3 do
    local shape = table.remove(pool) or sinew.physics.sphere(1)
    sinew.physics.body{ shape = shape }:destroy()
    setmetatable({ shape }, { __gc = function(self) pool[1] = self[1] end })
    shape = nil -- luacheck: ignore
    collectgarbage()
    collectgarbage()
    t:equal(pool[1].type, "sphere", round)
  end
end)

sinew.test("a shape that nothing holds gives its memory back", function(t)
  local function heap_bytes()
    for _ = 1, 3 do collectgarbage() end
    t:step()
    return sinew.stats().heap_bytes
  end
  local before = heap_bytes()
  for _ = 1, 5000 do sinew.physics.box(1, 1, 1) end
  t:near(heap_bytes(), before, 5000 * 64) -- the table that finds their values stays large
end)
