local numbers = include('lib/numbers')

return { numbers.double(ARGV[1]) }
