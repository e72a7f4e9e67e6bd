-- Synthesises the game's sounds into this folder: sinew run make.lua --headless
local RATE = 16000

local function tone(hertz, time) return math.sin(2 * math.pi * hertz * time) end

---Noise with its highs taken out: `share` of each new sample gets through.
local function noise(share)
  local level = 0
  return function()
    level = level + (2 * math.random() - 1 - level) * share
    return level
  end
end

local function thump(hertz, decay, grit)
  local hiss = noise(0.3)
  return function(time)
    return (0.7 * tone(hertz, (1 - math.exp(-12 * time)) / 12) + grit * hiss()) * math.exp(-decay * time)
  end
end

local function tune(...)
  local notes = { ... }
  return function(time)
    local sum = 0
    for i, hertz in ipairs(notes) do
      local age = time - 0.12 * (i - 1)
      if age > 0 then sum = sum + (tone(hertz, age) + 0.3 * tone(2 * hertz, age)) * math.exp(-7 * age) end
    end
    return 0.35 * sum
  end
end

local function write(name, seconds, wave)
  local samples, count = {}, math.floor(seconds * RATE)
  for i = 1, count do
    local level = wave((i - 1) / RATE) * math.min(i / 16, (count - i) / 400, 1)
    samples[i] = string.pack("<i2", math.floor(32767 * math.max(-1, math.min(level, 1))))
  end
  local file <close> = assert(io.open(name .. ".wav", "wb"))
  file:write(string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4", "RIFF", 36 + 2 * count, "WAVEfmt ", 16, 1, 1,
                         RATE, 2 * RATE, 2, 16, "data", table.concat(samples)))
end

local wind = noise(0.15)
write("swing", 0.18, function(time) return 0.7 * wind() * math.sin(math.pi * time / 0.18) ^ 2 end)
write("hit", 0.18, thump(190, 26, 0.6))
write("crash", 0.4, thump(120, 11, 0.7))
write("chime", 0.6, tune(660, 990))
write("won", 0.9, tune(523, 659, 784, 1047))
write("lost", 0.9, tune(392, 330, 262, 196))
sinew.quit()
