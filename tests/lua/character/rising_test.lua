local rising = require("rising")
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

---@param figures RisingFigures
local function check(figures)
  at_most(figures.depth, 0.05, "the skin's depth")
  at_most(figures.hover, 0.05, "the skin's height")
  at_least(figures.propped, 0.25, "the time for which it leans on a hand")
  at_most(figures.jump, 0.15, "a tick's move")
end

for _, place in ipairs{ "stairs", "slope", "crate", "loose_crate", "wall", "table", "ledge", "deck" } do
  sinew.test("it keeps to the scenery as it rises from its front and from its back: " .. place, function(t)
    check(rising.measure(t, { place = place, yaw = 0.8, roll = 0 }))
    -- Without planted feet, a character that merely stands on a slope has its toes in it.
    local feet = place == "stairs" or place == "slope"
    check(rising.measure(t, { place = place, yaw = 0.8 + math.pi / 2, roll = math.pi, feet = feet }))
  end)
end

sinew.test("neither a hand, a toe nor the hips are caught behind a crate", function(t)
  for _, fall in ipairs{ { "loose_crate", 3 }, { "crate", 14 }, { "crate", 21 } } do
    check(rising.measure(t, rising.seeded_fall(table.unpack(fall))))
  end
end)

for _, name in ipairs{ "quaternius_mannequin.gltf", "pab_mesh.fbx" } do
  sinew.test(name .. " keeps to the stairs with a borrowed clip", function(t)
    local source = stage.shared_model(t, name)
    local borrowed = { require("sinew.mannequin"), as = { get_up_back = "back", get_up_front = "front" }, only = {} }
    local model = sinew.model(source, { scale = 1.8 / source.size.y, clips = { borrowed } })
    check(rising.measure(t, { place = "stairs", yaw = 0.3, roll = 0, model = model,
                              clips = { back = "back", front = "front" } }))
  end)
end

sinew.test("a hand that lay far from its place is lifted there, and not dragged", function(t)
  for _, roll in ipairs{ 0, 1.2, 2, math.pi } do
    at_most(rising.measure(t, { place = "flat", yaw = 0, roll = roll, skin = false }).drag, 0.1, "a hand's slide")
  end
end)

sinew.test("a hand does not brush along the side of a crate", function(t)
  for _, fall in ipairs{ rising.seeded_fall("crate", 11), rising.seeded_fall("loose_crate", 1) } do
    fall.skin = false
    at_most(rising.measure(t, fall).drag, 0.2, "a hand's slide")
  end
end)

sinew.test("it drags itself out from under a table, no faster than a crawl, and stands clear of it", function(t)
  local hero = rising.lay(t, { place = "table", yaw = 0, roll = 0 })
  t:equal(hero:recover(), false) -- with no clip it cannot crawl
  assert(hero:recover{ clip = "get_up_front" })
  local last = hero:joint("hips")
  stage.walk(t, hero, { 0, 0, 0 }, 330, function()
    at_most(((hero:joint("hips") - last) * vec3(1, 0, 1)):length() * 60, 2, "the hips' speed")
    last = hero:joint("hips")
  end)
  at_least(hero:joint("head").y, 1.45, "the head's height")
  t:equal(physics.overlap(physics.capsule(0.29, 1.78), hero.position + vec3(0, 0.9, 0), nil, { except = { hero } }), {})
end)

sinew.test("half over a ledge it draws back, and stands on it", function(t)
  local hero = rising.lay(t, { place = "ledge", yaw = 0, roll = 0 })
  assert(hero:recover{ clip = "get_up_front" })
  t:step(270)
  t:near(hero.position.y, 0, 0.01)
  for _, foot in ipairs{ "foot_l", "foot_r" } do at_most(hero:joint(foot).z, 0.4, "how far out its foot is") end
end)

sinew.test("a blow knocks it down again with all its momentum, and a tap does not", function(t)
  local hero, settles = rising.lay(t, { place = "flat", yaw = 0, roll = 0 }), 0
  hero:on("settle", function() settles = settles + 1 end)
  assert(hero:recover{ clip = "get_up_front" })
  t:step(60)
  hero:apply_impulse({ 20, 0, 0 }, (hero:joint("chest")))
  t:step(25)
  assert(not hero.is_ragdoll)
  hero:apply_impulse({ 210, 0, 0 }, (hero:joint("chest")))
  t:step()
  assert(hero.is_ragdoll)
  t:near(hero.velocity.x, 210 / hero.mass, 0.4)
  t:step(300)
  t:equal(settles, 1)
  assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" })
  t:step(180)
  t:equal(hero.state, "idle")
end)

sinew.test("a boulder sends a machine that is getting up back to its ragdoll state", function(t)
  stage.floor()
  local hero, states = stage.hero{ machine = stage.machine() }, {}
  t:step()
  hero:on("state", function(_, state) states[#states + 1] = state end)
  hero:trigger("knocked_out")
  stage.wait(t, 8, "getting up", function() return hero.state == "get_up" end)
  t:step(70)
  physics.body{ shape = physics.sphere(0.4), mass = 80, position = hero.position + vec3(1.2, 0.6, 0),
                velocity = { -7, 0, 0 } }
  stage.wait(t, 15, "standing", function() return hero.state == "move" end)
  t:equal(states, { "down", "get_up", "down", "get_up", "move" })
end)

---On its front, a third of a second into getting up.
local function half_risen(t)
  local hero = rising.lay(t, { place = "flat", yaw = 0, roll = 0 })
  assert(hero:recover{ clip = "get_up_front" })
  t:step(20)
  return hero
end

local function throw(at, mass, speed)
  return physics.body{ shape = physics.sphere(0.12), mass = mass, position = at + vec3(0.8, 0, 0), gravity_scale = 0,
                       velocity = { -speed, 0, 0 }, linear_damping = 0 }
end

sinew.test("rays and thrown bodies meet a rising body where it is, and not where it will stand", function(t)
  local hero = half_risen(t)
  local above = hero.position + vec3(0, 1.4, 0)
  t:equal(physics.raycast(above + vec3(2, 0, 0), { -1, 0, 0 }, 4), nil)
  t:equal(physics.raycast(hero:limb("head").position + vec3(0, 2, 0), { 0, -1, 0 }, 4).body.bone, "head")
  local over, ball = throw(above, 30, 8), throw(hero:limb("chest").position, 0.5, 8)
  t:step(15)
  t:near(over.velocity, { -8, 0, 0 }, 1e-3)
  at_least(ball.position.x, hero:joint("chest").x, "how far the ball got")
  t:equal(hero.stance, "rising")
  t:step(150)
  t:equal({ hero.stance, #hero:limbs() }, { "steady", 0 })
  local last = throw(above, 0.5, 8)
  t:step(15)
  at_least(last.position.x, hero.position.x, "how far a ball got at the capsule")
end)

sinew.test("a ball that flies over it changes nothing", function(t)
  local hero = half_risen(t)
  local place = hero.position
  throw(place + vec3(-0.4, 1.6, 0), 1, 0.8)
  t:step(75)
  local moved = hero.position - place
  hero:destroy()
  for _, body in ipairs(physics.bodies()) do body:destroy() end
  hero = half_risen(t)
  place = hero.position
  t:step(75)
  t:near(moved, hero.position - place, 0.005)
end)

sinew.test("a heavy ball at its head fells it before they meet, so that they share their momentum", function(t)
  local hero = half_risen(t)
  physics.bodies()[1].friction = 0
  local ball = throw(hero:limb("head").position, 30, 12)
  stage.wait(t, 0.1, "the blow", function() return hero.is_ragdoll end)
  local function momentum() return ball.velocity.x * ball.mass + hero.velocity.x * hero.mass end
  t:near(ball.velocity.x, -12, 1e-3)
  local before = momentum()
  t:step(10)
  t:near(momentum(), before, 1)
  at_most(hero.velocity.x, -0.5, "its speed")
end)

sinew.test("knocked down as it crawls out from under a table, it falls where it is", function(t)
  local hero = rising.lay(t, { place = "flat", yaw = 0, roll = 0 })
  stage.block({ 1.6, 0.06, 2.4 }, { 0, 0.45, 0 })
  assert(hero:recover{ clip = "get_up_front" })
  t:step(25)
  local before = stage.positions(hero, stage.LIMBS)
  hero:ragdoll()
  t:step()
  at_most(stage.farthest_move(before, stage.positions(hero, stage.LIMBS)), 0.08, "a tick's move")
end)

sinew.test("a crate that lies on it is lifted off, and does not drop through it", function(t)
  for _, roll in ipairs{ 0, math.pi } do
    local figures = rising.measure(t, { place = "flat", yaw = 0, roll = roll, load = 15 })
    at_most(figures.depth, 0.05, "the skin's depth")
    at_most(figures.jump, 0.15, "a tick's move")
  end
end)

sinew.test("bodies that get up out of a heap do not shoot the others away", function(t)
  stage.floor()
  local heap = {}
  for i = 1, 5 do
    heap[i] = stage.hero{ machine = stage.machine(), feet = true, position = { i % 2 * 0.4, 2 * i - 2, i % 3 * 0.3 },
                          yaw = i }
    heap[i]:trigger("knocked_out")
  end
  t:step(260)
  for _, hero in ipairs(heap) do at_most(hero.position:length(), 5, "how far a body went") end
end)

sinew.test("a change in the middle of getting up under a load leaves the capsule solid", function(t)
  local changes = {
    function(hero) hero.mass = 80 end,
    function(hero) hero.position = { 5, 0, 0 } end,
    function(hero) hero:ragdoll{ root = "upper_arm_l" } end,
  }
  for _, change in ipairs(changes) do
    local hero, blocks = rising.lay(t, { place = "flat", yaw = 0, roll = 0, load = 15 })
    local crate = blocks[2].body
    assert(hero:recover{ clip = "get_up_front" })
    t:step(30)
    change(hero)
    for _ = 1, 130 do
      t:step()
      at_most(crate.velocity:length(), 10, "the crate's speed")
    end
    sinew.validate()
    crate.position, crate.velocity = hero.position + vec3(1, 1, 0), { -6, 0, 0 }
    t:step(15)
    at_least(crate.position.x, hero.position.x, "how far the crate got")
    for _, object in ipairs{ hero, crate, blocks[1].body } do object:destroy() end
  end
end)

sinew.test("its head stays under a low roof until the animation has crouched", function(t)
  local hero = rising.lay(t, { place = "flat", yaw = 0, roll = 0 })
  stage.block({ 20, 1, 20 }, { 0, 1.85, 0 })
  hero.crouch = 1.2
  assert(hero:recover{ clip = "get_up_front" })
  stage.wait(t, 4, "getting up", function() return hero.stance == "steady" end)
  for tick = 1, 60 do
    if tick == 25 then hero:play("crouch") end
    t:step()
    at_most(hero:joint("head").y, 1.3, "the head's height")
  end
end)

sinew.test("a balancing character is rising on the stairs, and then steady and able to stagger", function(t)
  local hero = rising.lay(t, { place = "stairs", yaw = 0, roll = 0 })
  hero.balance = true
  assert(hero:recover{ clip = "get_up_front" })
  t:step(60)
  t:equal(hero.stance, "rising")
  t:step(150)
  t:equal({ hero.stance, hero.is_ragdoll }, { "steady", false })
  hero:apply_impulse({ 40, 0, 0 }, (hero:joint("chest")))
  t:step(5)
  t:equal(hero.stance, "staggering")
end)

sinew.test("it fades from its get-up clip back to a crouch under a low roof", function(t)
  stage.floor()
  local hero = stage.hero{ feet = true }
  hero.crouch = 1.25
  hero:play("crouch")
  t:step(30)
  stage.block({ 8, 0.2, 8 }, { 0, 1.5, 0 })
  hero:ragdoll()
  stage.wait(t, 10, "rest", function() return hero.settled end)
  t:equal(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }, true)
  for _ = 1, 240 do
    local head = hero:joint("head")
    t:step(1)
    t:near(hero:joint("head"), head, 0.1)
  end
  t:equal(hero.stance, "steady")
end)
