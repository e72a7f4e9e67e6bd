local physics, gfx, vec3 = sinew.physics, sinew.gfx, sinew.vec3

local function ball(options)
  options.shape, options.gravity_scale = physics.sphere(0.1), 0
  return physics.body(options)
end

sinew.test("options read back as properties, and can be set", function(t)
  for make, options in pairs{
    [sinew.light] = { type = "spot", color = "#f80", intensity = 3, range = 7, angle = 0.5, inner_angle = 0.25,
                      position = vec3(1, 2, 3), direction = vec3(1, 0, 0), shadows = false, name = "lamp" },
    [sinew.material] = { color = "#123456", roughness = 0.25, metallic = 1, emission = "#f00", unlit = true,
                         blend = "additive", tiling = { 2, 3 }, name = "paint" },
    [sinew.particles] = { rate = 5, lifetime = { 1, 2 }, speed = 3, end_size = 0.5, gravity = vec3(0, 1, 0),
                          frames = { 4, 2 }, blend = "additive", name = "sparks" },
  } do
    local made, changed = make(options), make{}
    for key, value in pairs(options) do
      changed[key] = value
      t:equal({ made[key], changed[key] }, { value, value }, key)
    end
  end
end)

sinew.test("mistakes name their cause", function(t)
  t:fails(function() sinew.light{ intensty = 1 } end, 'did you mean "intensity"')
  t:fails(function() sinew.light{ angle = 45 } end, "angle must be")
  t:fails(function() sinew.light{ parent = 1 } end, "a body, a character or an attachment")
  t:fails(function() sinew.material{ normals = "missing.png" } end, 'cannot load the image "missing.png"')
  t:fails(function() sinew.material{ shader = "missing.glsl" } end, 'cannot load the shader "missing.glsl"')
  t:fails(function() sinew.material{ uniforms = { speed = print } } end, "speed must be a number")
  t:fails(function() sinew.particles{ speed = { 2, 1 } } end, "{ low, high }")
  t:fails(function() ball{ material = { color = "#f00" } } end, "sinew.material{ ... }")
  t:fails(function() ball{ material = { lid = sinew.material{} } } end, "there is no model")
  local model = sinew.model{ meshes = { { name = "lid", positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } },
                                          triangles = { { 1, 2, 3 } } } } }
  t:fails(function() ball{ model = model, material = { lit = sinew.material{} } } end, 'did you mean "lid"')
  t:fails(function() gfx.billboard({ 0, 0, 0 }) end, "only in sinew.draw")
  function sinew.draw() sinew.light{} end
  t:fails(function() t:draw() end, "sinew.draw")
end)

sinew.test("too many lights or particles are refused by name", function(t)
  local carrier = ball{}
  for _ = 1, 4096 do sinew.light{ parent = carrier } end
  t:fails(function() sinew.light{} end, "too many lights: the limit is 4096")
  carrier:destroy()
  t:equal(sinew.light{}.alive, true)
  local sparks = sinew.particles{ rate = 1000 }
  t:fails(function() sparks:burst(1e6) end, "too many particles: the limit is 250000")
  t:fails(function() sparks.lifetime = 1000 end, "too many particles")
  t:equal(sparks.lifetime, 1)
end)

sinew.test("they end with their scope, and a body then has no material", function(t)
  local scope, made = sinew.scope(), {}
  scope:run(function() made = { sinew.light{}, sinew.material{}, sinew.particles{} } end)
  local body = ball{ material = made[2] }
  t:equal(body.material, made[2])
  scope:destroy()
  t:equal({ made[1].alive, made[2].alive, made[3].alive, body.material }, { false, false, false })
  t:fails(function() body.material = made[2] end, "has been destroyed")
end)

sinew.test("a parent carries a light, and takes it along when it ends", function(t)
  local body = ball{ velocity = { 1, 0, 0 }, rotation = sinew.quat.axis_angle({ 0, 1, 0 }, math.pi / 2) }
  local kept = sinew.light{ parent = body, offset = { 0, 0, 1 } }
  local dropped = sinew.light{ parent = body, position = { 0, 2, 0 } }
  t:step(60)
  dropped.parent = nil
  local there = body.position + vec3(0, 2, 0)
  t:step(60)
  t:near({ kept.position, dropped.position }, { body.position + vec3(1, 0, 0), there }, 1e-5)
  body:destroy()
  t:equal({ kept.alive, dropped.alive }, { false, true })
end)

sinew.test("an attached emitter follows its joint, and stays where it is let go", function(t)
  local hero, sparks = sinew.character{ model = require("sinew.mannequin"), controller = false }, sinew.particles{}
  hero:play("walk")
  local first = hero:attach(sparks, "hand_l")
  local second = hero:attach(sparks, "hand_r")
  first:destroy()
  t:step(20)
  local hand = hero:joint("hand_r")
  t:near(sparks.position, hand, 1e-5)
  t:equal({ sparks.parent, second.object }, { second, sparks })
  second:destroy()
  t:step(20)
  t:near(sparks.position, hand, 1e-5)
end)

sinew.test("an emitter keeps its rate times its lifetime alive, and stops with the game", function(t)
  local steady = sinew.particles{ rate = 1000, lifetime = { 0.5, 1.5 } }
  local slow = sinew.particles{ rate = 2.5, lifetime = 9 }
  t:step(125)
  t:near(steady.count, 1000, 3 * math.sqrt(1000 / 6))
  t:equal(slow.count, 5)
  sinew.set_paused(true)
  t:step(600)
  t:equal(slow.count, 5)
end)

sinew.test("fifty thousand particles make no garbage", function(t)
  local sparks, at = sinew.particles{ rate = 25000 }, vec3(1, 2, 3)
  local function garbage_of(count)
    function sinew.update() sparks:burst(count, at) end
    t:step(60)
    collectgarbage("stop")
    local before = collectgarbage("count")
    t:step(60)
    return collectgarbage("count") - before
  end
  t:equal(garbage_of(420), 0)
  t:near(sparks.count, 50000, 500)
end)

sinew.test("uniforms are set one at a time or all together", function(t)
  local paint = sinew.material{ uniforms = { speed = 2, tint = "#ff8800", on = true } }
  local uniforms = paint.uniforms
  uniforms.at, uniforms.on = vec3(1, 2, 3), nil
  t:equal({ uniforms.speed, uniforms.tint, uniforms.at, uniforms.on }, { 2, "#ff8800", { 1, 2, 3 } })
  local many = {}
  for i = 1, 17 do many["u" .. i] = i end
  t:fails(function() paint.uniforms = many end, "at most 16 uniforms")
  t:equal(uniforms.speed, 2)
  many.u17 = nil
  paint.uniforms = many
  t:equal({ uniforms.u1, uniforms.u16, uniforms.speed }, { 1, 16 })
end)
