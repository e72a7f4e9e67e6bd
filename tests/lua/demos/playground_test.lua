local input = sinew.input

---@param name string
---@return sinew.Body?
local function body_named(name)
  for _, body in ipairs(sinew.physics.bodies()) do
    if body.name == name then return body end
  end
end

---@param t sinew.Test
---@param action string
local function tap(t, action)
  input.press(action)
  t:step()
  input.release(action)
end

---@param t sinew.Test
---@param hero sinew.Character
---@param state string
local function wait_for(t, hero, state)
  for _ = 1, 600 do
    if hero.state == state then break end
    t:step()
  end
  t:equal(hero.state, state)
end

---@param t sinew.Test
---@param args string[]
local function play(t, args)
  t:load("../../../demos/playground", args)
  local hero = sinew.characters()[1]
  local head = assert(hero.model.humanoid).head
  t:step(10)
  local standing = hero:joint(head).y

  local start = hero.position
  input.press("s")
  t:step(60)
  input.release("s")
  t:near(hero.velocity:length(), 4.5, 1e-3)
  t:near(hero.position:distance(start), 3.1, 0.3, "a turn of 0.2 s, then 14 m/s^2 up to 4.5 m/s")
  tap(t, "jump")
  wait_for(t, hero, "air")
  wait_for(t, hero, "move")

  t:step(30)
  tap(t, "shove")
  t:equal(hero.stance, "staggering")
  t:step(180)
  t:equal(hero.stance, "steady")
  tap(t, "boulder")
  wait_for(t, hero, "down")
  wait_for(t, hero, "get_up")
  wait_for(t, hero, "move")
  t:step(30)
  t:near(hero:joint(head).y - hero.position.y, standing, 0.1, "it stands again")
  t:draw()
end

sinew.test("the mannequin runs, jumps, is knocked over and gets up", function(t) play(t, {}) end)

for _, name in ipairs{ "quaternius_mannequin.gltf", "kaykit_knight.glb", "pab_mesh.fbx" } do
  sinew.test(name .. " does the same", function(t)
    local path = (os.getenv("SINEW_SHARED") or "") .. "/models/" .. name
    local file = io.open(path)
    if file then file:close() else t:skip("needs " .. path) end
    play(t, { path })
  end)
end

sinew.test("a thrown ball topples the crates", function(t)
  t:load("../../../demos/playground")
  t:step(30)
  local top = assert(body_named("crate 4.1"))
  t:near(top.position.y, 2.1, 0.02)
  for _ = 1, 3 do
    tap(t, "throw")
    t:step(40)
  end
  t:step(60)
  t:equal(top.position.y < 1.8, true)
end)
