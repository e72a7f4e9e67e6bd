local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

---A tick's move at the peak of a smooth 0.3 s blend that swings a limb of this length through half a turn.
local function peak_move(length) return 1.5 * math.pi * length / 18 end

---Topples it like a plank, so that which side is up is known.
local function topple(t, hero, way)
  hero:ragdoll{ strength = 1 }
  hero:apply_impulse(hero.rotation * vec3(0, 0, 150 * way), (hero:joint("chest")))
  t:step(70)
  hero:ragdoll()
  stage.wait(t, 5, "settling", function() return hero.settled end)
end

for _, degrees in ipairs{ 0, 20 } do
  for _, way in ipairs{ 1, -1 } do
    for _, yaw in ipairs{ 0, 2 } do
      local name = ("it rises from its %s on %d degrees, facing %d"):format(way > 0 and "front" or "back", degrees, yaw)
      sinew.test(name, function(t)
        local normal = stage.slope(degrees)
        local hero = stage.hero{ yaw = yaw, feet = true }
        hero:play("idle")
        t:step(5)
        topple(t, hero, way)
        if degrees == 0 then t:equal(hero.face_up, way < 0) end
        local lying = stage.positions(hero)
        local clip = hero.face_up and "get_up_back" or "get_up_front"
        assert(hero:recover{ clip = clip, fade = 0.3 })
        local last = stage.positions(hero)
        at_most(stage.farthest_move(lying, last), 1e-3, "the move at the call")
        assert(hero.grounded and not hero.is_ragdoll)
        stage.walk(t, hero, { 0, 0, 0 }, 180, function(tick)
          local now = stage.positions(hero)
          at_most(stage.farthest_move(last, now), tick == 1 and 0.02 or peak_move(0.6), "a tick's move")
          for joint, position in pairs(now) do at_least(position:dot(normal), -0.03, joint .. "'s height") end
          if tick == 12 then
            t:near(now.hips, lying.hips, 0.12)
            local moved = now.hips - lying.hips
            t:near(moved - normal * moved:dot(normal), { 0, 0, 0 }, 0.05, "the hips' slide")
            t:near(now.hips:dot(normal), hero.model:sample(clip, 0.2).hips.position.y, 0.06, "the hips' height")
          end
          last = now
        end)
        t:near(hero:joint("head") - hero.position, { 0, 1.55, 0 }, 0.2)
        t:equal(hero.state, "idle")
      end)
    end
  end
end

sinew.test("however it has fallen, no limb whips round and the body does not float", function(t)
  stage.floor()
  local falls = 32
  for i = 1, falls do
    local hero = stage.hero{ feet = true }
    hero:play("idle")
    stage.push(hero, i, falls)
    stage.wait(t, 10, "settling", function() return hero.settled end)
    local lying, clip = stage.positions(hero), hero.face_up and "get_up_back" or "get_up_front"
    local last = lying
    assert(hero:recover{ clip = clip, fade = 0.3 })
    stage.walk(t, hero, { 0, 0, 0 }, 20, function(tick)
      local now = stage.positions(hero)
      at_most(stage.farthest_move(last, now), peak_move(1), "a tick's move") -- a whole leg
      local hips = math.max(lying.hips.y, hero.model:sample(clip, tick / 60).hips.position.y)
      at_most(now.hips.y - hips, 0.15, "the hips' lift")
      last = now
    end)
    hero:destroy()
  end
end)

sinew.test("under a low ceiling it is told that there is no room, and a machine waits", function(t)
  stage.floor()
  local hero = stage.hero{ machine = stage.machine() }
  hero:trigger("knocked_out")
  t:step(70)
  local ceiling = stage.block({ 10, 1, 10 }, { 0, 1.5, 0 })
  t:step(240)
  t:equal({ hero.settled, hero:recover(), hero.is_ragdoll, hero.state }, { true, false, true, "down" })
  ceiling:destroy()
  t:step(2)
  t:equal({ hero.state, hero.is_ragdoll }, { "get_up", false })
end)

sinew.test("against a wall it stands clear of it", function(t)
  stage.floor()
  stage.block({ 10, 4, 1 }, { 0, 2, -0.85 })
  local hero = stage.hero()
  topple(t, hero, -1)
  assert(hero:recover())
  t:equal(physics.overlap(physics.capsule(0.29, 1.78), hero.position + vec3(0, 0.9, 0), nil, { except = { hero } }), {})
end)

sinew.test("with no clip it blends upright without going through the floor", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:play("idle")
  topple(t, hero, -1)
  assert(hero:recover{ fade = 0.6 })
  stage.walk(t, hero, { 0, 0, 0 }, 40, function()
    for joint, position in pairs(stage.positions(hero)) do at_least(position.y, -0.02, joint .. "'s height") end
  end)
  at_least(hero:joint("head").y, 1.45, "the head's height")
end)

sinew.test("it settles and gets up on a moving platform", function(t)
  local deck = physics.body{ type = "kinematic", shape = physics.box(10, 1, 10), position = { 0, -0.5, 0 },
                             velocity = { 2, 0.5, 0 } }
  local hero = stage.hero{ machine = stage.machine() }
  t:step(5)
  hero:trigger("knocked_out")
  t:step()
  stage.wait(t, 8, "getting up", function() return hero.state == "move" end)
  t:near(deck:to_local(hero.position), { 0, 0.5, 0 }, 1.5)
  assert(hero.grounded)
end)

sinew.test("a boulder knocks it down, and it gets up", function(t)
  stage.floor()
  local hero, states, settles = stage.hero{ machine = stage.machine(), feet = true }, {}, 0
  t:step()
  hero:on("state", function(_, state) states[#states + 1] = state end)
  hero:on("settle", function() settles = settles + 1 end)
  hero:on("contact", function(self, other, contact)
    if other.name == "boulder" and contact.speed > 5 and not self.is_ragdoll then self:trigger("knocked_out") end
  end)
  physics.body{ name = "boulder", shape = physics.sphere(0.5), mass = 150, position = { 0, 1, 12 },
                velocity = { 0, 0, -9 } }
  t:step(600)
  t:equal({ states, settles }, { { "down", "get_up", "move" }, 1 })
  at_most(hero.position.z, -1, "how far it was thrown")
  at_least(hero:joint("head").y, 1.45, "the head's height")
end)
