<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="ru_RU" sourcelanguage="en">
<context>
    <name>QFileDialog</name>
    <message>
        <source>&amp;Look in:</source>
        <translation>&amp;Папка:</translation>
    </message>
    <message>
        <source>Files of &amp;type:</source>
        <translation>&amp;Тип файлов:</translation>
    </message>
</context>
<context>
    <name>QPlatformTheme</name>
    <message>
        <source>Discard</source>
        <translation>Не сохранять</translation>
    </message>
</context>
<context>
    <name>neurodraw</name>
    <message>
        <source>There is no task: give a formula or a table to learn.</source>
        <translation>Нет задачи: задайте формулу или таблицу для обучения.</translation>
    </message>
    <message>
        <source>An image must be an array of height × width × 3 bytes.</source>
        <translation>Изображение должно быть массивом байтов: высота × ширина × 3.</translation>
    </message>
    <message>
        <source>This is not a code file made by Neurodraw, or its start is damaged.</source>
        <translation>Это не файл кода Neurodraw, или его начало повреждено.</translation>
    </message>
    <message>
        <source>The code file is damaged: it ends inside its header.</source>
        <translation>Файл кода повреждён: он обрывается в заголовке.</translation>
    </message>
    <message>
        <source>The code file is from a newer version of Neurodraw.</source>
        <translation>Файл кода создан более новой версией Neurodraw.</translation>
    </message>
    <message>
        <source>The code file is damaged: its length in bytes is {found}, but should be {expected}.</source>
        <translation>Файл кода повреждён: его длина в байтах — {found}, а должна быть {expected}.</translation>
    </message>
    <message>
        <source>The code file is damaged: its checksum does not match.</source>
        <translation>Файл кода повреждён: контрольная сумма не совпадает.</translation>
    </message>
    <message>
        <source>The code was made with another model ({other}), and cannot be read with this one ({own}).</source>
        <translation>Код создан другой моделью ({other}), и этой моделью ({own}) его не прочитать.</translation>
    </message>
    <message>
        <source>The folder {path} holds more than the limit of {count} files.</source>
        <translation>В папке {path} слишком много файлов: предел — {count}.</translation>
    </message>
    <message>
        <source>The folder {path} holds no images.</source>
        <translation>В папке {path} нет изображений.</translation>
    </message>
    <message>
        <source>{path} is not a whole binary file of CIFAR-10 or STL-10 images.</source>
        <translation>{path} — не целый двоичный файл изображений CIFAR-10 или STL-10.</translation>
    </message>
    <message>
        <source>These images are too small to train on and to keep a part for testing.</source>
        <translation>Эти изображения слишком малы, чтобы обучиться на них и оставить часть для теста.</translation>
    </message>
    <message>
        <source>Cannot download {name} from {url}: {reason}.</source>
        <translation>Не удалось скачать {name} с {url}: {reason}.</translation>
    </message>
    <message>
        <source>the checksum does not match, so the file arrived incomplete or changed</source>
        <translation>контрольная сумма не совпадает: файл пришёл не целиком или изменён</translation>
    </message>
    <message>
        <source>the archive lacks {name}</source>
        <translation>в архиве нет {name}</translation>
    </message>
    <message>
        <source>The model was trained on all of these images, so they would flatter it. Give other images, or add --include-trained.</source>
        <translation>Модель обучалась на всех этих изображениях, поэтому оценка была бы завышена. Укажите другие или добавьте --include-trained.</translation>
    </message>
    <message>
        <source>This model looks its patches up in codebooks, so it has no neurons to draw.</source>
        <translation>Эта модель ищет фрагменты в кодовых книгах, поэтому в ней нет нейронов, которые можно нарисовать.</translation>
    </message>
    <message>
        <source>This machine is too large to draw: the limit is {count} synapses.</source>
        <translation>Эта машина слишком велика для рисунка: синапсов может быть не больше {count}.</translation>
    </message>
    <message>
        <source>{path} is larger than the limit of {megapixels} megapixels and {side} pixels a side.</source>
        <translation>{path} превышает предел: {megapixels} Мпикс и {side} пикс. по стороне.</translation>
    </message>
    <message>
        <source>{path} is not a PNG, JPEG, BMP or WebP image.</source>
        <translation>{path} — не изображение PNG, JPEG, BMP или WebP.</translation>
    </message>
    <message>
        <source>The image {path} is damaged: {reason}.</source>
        <translation>Изображение {path} повреждено: {reason}.</translation>
    </message>
    <message>
        <source>The name {path} must end in one of: {endings}.</source>
        <translation>Имя {path} должно иметь одно из расширений: {endings}.</translation>
    </message>
    <message>
        <source>Choose at least one of the methods {names}.</source>
        <translation>Выберите хотя бы один из методов: {names}.</translation>
    </message>
    <message>
        <source>Only Boltzmann machines stack into a cascade. Use cd or anneal-classic.</source>
        <translation>В каскад собираются только машины Больцмана. Выберите cd или anneal-classic.</translation>
    </message>
    <message>
        <source>The time must be above 0 and at most {most} seconds.</source>
        <translation>Время должно быть больше 0 и не больше {most} с.</translation>
    </message>
    <message>
        <source>The seed must be a whole number from 0 to 2⁶³ − 1.</source>
        <translation>Зерно должно быть целым числом от 0 до 2⁶³ − 1.</translation>
    </message>
    <message>
        <source>Codebooks (best)</source>
        <translation>Кодовые книги (лучший)</translation>
    </message>
    <message>
        <source>Not a Boltzmann machine: a patch is predicted from its neighbours, and its bits pick corrections from learnt codebooks.</source>
        <translation>Не машина Больцмана: фрагмент предсказывается по соседям, а его биты выбирают поправки из обученных кодовых книг.</translation>
    </message>
    <message>
        <source>Annealing</source>
        <translation>Отжиг</translation>
    </message>
    <message>
        <source>A Boltzmann machine trained by the paper&apos;s annealing: every move shakes all the weights.</source>
        <translation>Машина Больцмана, обученная методом отжига из статьи: каждый ход меняет все веса.</translation>
    </message>
    <message>
        <source>CD-1 + Adam</source>
        <translation>CD-1 + Adam</translation>
    </message>
    <message>
        <source>A Boltzmann machine trained by contrastive divergence, the paper&apos;s gradient rival.</source>
        <translation>Машина Больцмана, обученная контрастивной дивергенцией — градиентным соперником из статьи.</translation>
    </message>
    <message>
        <source>{path} is not a compression model.</source>
        <translation>{path} — не модель сжатия.</translation>
    </message>
    <message>
        <source>The model {path} is from a newer version of Neurodraw.</source>
        <translation>Модель {path} создана более новой версией Neurodraw.</translation>
    </message>
    <message>
        <source>Its checksum does not match.</source>
        <translation>Её контрольная сумма не совпадает.</translation>
    </message>
    <message>
        <source>The model {path} is damaged. {reason}</source>
        <translation>Модель {path} повреждена. {reason}</translation>
    </message>
    <message>
        <source>It holds numbers that are out of range.</source>
        <translation>В ней есть числа вне допустимых пределов.</translation>
    </message>
    <message>
        <source>It is of an unknown kind.</source>
        <translation>Она неизвестного вида.</translation>
    </message>
    <message>
        <source>Its numbers do not fit its shape.</source>
        <translation>Её числа не соответствуют её размерам.</translation>
    </message>
    <message>
        <source>The side of a patch must be from {least} to {most} pixels.</source>
        <translation>Сторона фрагмента должна быть от {least} до {most} пикс.</translation>
    </message>
    <message>
        <source>The number of bits must be from 1 to {most}.</source>
        <translation>Число битов должно быть от 1 до {most}.</translation>
    </message>
    <message>
        <source>A cascade has at most {most} machines.</source>
        <translation>Машин в каскаде может быть не больше {most}.</translation>
    </message>
    <message>
        <source>The images held back for testing are copies of others. Remove the copies.</source>
        <translation>Изображения, отложенные для теста, — копии других. Удалите копии.</translation>
    </message>
    <message>
        <source>The model has weights that are not finite numbers.</source>
        <translation>Среди весов модели есть бесконечные или неопределённые.</translation>
    </message>
    <message>
        <source>The network&apos;s layers are too wide to write as matrices. Export it as C.</source>
        <translation>Слои сети слишком широки для записи матрицами. Экспортируйте её в C.</translation>
    </message>
    <message>
        <source>The precision must be float64 or float32.</source>
        <translation>Точность должна быть float64 или float32.</translation>
    </message>
    <message>
        <source>Pictures are made by the window and by the command neurodraw export.</source>
        <translation>Рисунки создаются в окне и командой neurodraw export.</translation>
    </message>
    <message>
        <source>{path} is not an ONNX model, or it is damaged.</source>
        <translation>{path} — не модель ONNX, или файл повреждён.</translation>
    </message>
    <message>
        <source>The model is damaged: {reason}</source>
        <translation>Модель повреждена: {reason}</translation>
    </message>
    <message>
        <source>The model uses {operators}, which a drawn network cannot do. Only perceptrons import.</source>
        <translation>Модель использует {operators}, а нарисованная сеть этого не умеет. Импортируются только перцептроны.</translation>
    </message>
    <message>
        <source>A model may have at most {limit:,} operators.</source>
        <translation>Операторов в модели может быть не больше {limit}.</translation>
    </message>
    <message>
        <source>The model does not say how many values its input “{name}” has.</source>
        <translation>В модели не указано, сколько значений у её входа «{name}».</translation>
    </message>
    <message>
        <source>The model uses {operator} in a way that a drawn network cannot do.</source>
        <translation>Модель использует {operator} так, как нарисованная сеть не умеет.</translation>
    </message>
    <message>
        <source>The model&apos;s outputs are neither numbers nor one set of classes.</source>
        <translation>Выходы модели — не числа и не один набор классов.</translation>
    </message>
    <message>
        <source>The model has no input.</source>
        <translation>У модели нет входа.</translation>
    </message>
    <message>
        <source>This is not a network file: it lacks &quot;format&quot;: &quot;neurodraw&quot;.</source>
        <translation>Это не файл сети: в нём нет &quot;format&quot;: &quot;neurodraw&quot;.</translation>
    </message>
    <message>
        <source>The file has format version {found}, newer than this program&apos;s {known}. Update Neurodraw.</source>
        <translation>Версия формата файла — {found}, а программа знает только {known}. Обновите Neurodraw.</translation>
    </message>
    <message>
        <source>The file has a wrong or missing value: {reason}.</source>
        <translation>В файле неверное или пропущенное значение: {reason}.</translation>
    </message>
    <message>
        <source>The key “{key}” is given twice.</source>
        <translation>Ключ «{key}» указан дважды.</translation>
    </message>
    <message>
        <source>The key “{key}” is unknown. Did you mean “{known}”?</source>
        <translation>Неизвестный ключ «{key}». Может быть, «{known}»?</translation>
    </message>
    <message>
        <source>The key “{key}” is unknown. Here there may be: {known}.</source>
        <translation>Неизвестный ключ «{key}». Здесь допустимы: {known}.</translation>
    </message>
    <message>
        <source>The file is empty.</source>
        <translation>Файл пуст.</translation>
    </message>
    <message>
        <source>The file is not valid JSON at line {line}, column {column}: {reason}.</source>
        <translation>Ошибка JSON в строке {line}, позиции {column}: {reason}.</translation>
    </message>
    <message>
        <source>The file is not text in UTF-8. If it is a network, save it in UTF-8.</source>
        <translation>Файл — не текст в UTF-8. Если это сеть, сохраните её в UTF-8.</translation>
    </message>
    <message>
        <source>The file is nested too deeply or has a number that is too long.</source>
        <translation>В файле слишком глубокая вложенность или слишком длинное число.</translation>
    </message>
    <message>
        <source>A neuron has an empty id.</source>
        <translation>У одного из нейронов пустой id.</translation>
    </message>
    <message>
        <source>Two neurons have the id “{id}”.</source>
        <translation>У двух нейронов один id: «{id}».</translation>
    </message>
    <message>
        <source>The weight from “{source}” to “{target}” is not a finite number.</source>
        <translation>Вес синапса из «{source}» в «{target}» — не конечное число.</translation>
    </message>
    <message>
        <source>A number under “{key}” is not finite.</source>
        <translation>Под ключом «{key}» есть бесконечное или неопределённое число.</translation>
    </message>
    <message>
        <source>A text in the file holds half of a Unicode character.</source>
        <translation>Текст в файле содержит половину символа Юникода.</translation>
    </message>
    <message>
        <source>The synapse from “{source}” to “{target}” names a neuron that is not there: “{id}”.</source>
        <translation>Синапс из «{source}» в «{target}» ссылается на нейрон, которого нет: «{id}».</translation>
    </message>
    <message>
        <source>The bias of “{id}” is not a finite number.</source>
        <translation>Смещение нейрона «{id}» — не конечное число.</translation>
    </message>
    <message>
        <source>The position of “{id}” is not finite or lies too far out.</source>
        <translation>Положение нейрона «{id}» не определено или слишком далеко.</translation>
    </message>
    <message>
        <source>“{id}” is an input, so it cannot have a bias.</source>
        <translation>«{id}» — входной нейрон, у него не может быть смещения.</translation>
    </message>
    <message>
        <source>“{id}” is not an input, so it cannot have a formula.</source>
        <translation>«{id}» — не входной нейрон, у него не может быть формулы.</translation>
    </message>
    <message>
        <source>“{id}” has the unknown activation “{name}”. There are: {known}.</source>
        <translation>У «{id}» неизвестная функция активации «{name}». Есть такие: {known}.</translation>
    </message>
    <message>
        <source>A scale under “encoding” is zero.</source>
        <translation>Один из масштабов в «encoding» равен нулю.</translation>
    </message>
    <message>
        <source>“encoding” needs features, and targets that are numbers or one set of classes.</source>
        <translation>В «encoding» нужны признаки и цели: числа или один набор классов.</translation>
    </message>
    <message>
        <source>Cannot read {path}: {reason}.</source>
        <translation>Не удалось прочитать {path}: {reason}.</translation>
    </message>
    <message>
        <source>{path} is larger than the limit of {size} MB.</source>
        <translation>{path} превышает предел в {size} МБ.</translation>
    </message>
    <message>
        <source>Cannot write {path}: {reason}.</source>
        <translation>Не удалось записать {path}: {reason}.</translation>
    </message>
    <message>
        <source>it is not an ordinary file</source>
        <translation>это не обычный файл</translation>
    </message>
    <message>
        <source>the file is read-only</source>
        <translation>файл доступен только для чтения</translation>
    </message>
    <message>
        <source>Sigmoid</source>
        <translation>Сигмоида</translation>
    </message>
    <message>
        <source>Tanh</source>
        <translation>Tanh</translation>
    </message>
    <message>
        <source>ReLU</source>
        <translation>ReLU</translation>
    </message>
    <message>
        <source>Leaky ReLU</source>
        <translation>Leaky ReLU</translation>
    </message>
    <message>
        <source>Softplus</source>
        <translation>Softplus</translation>
    </message>
    <message>
        <source>GELU</source>
        <translation>GELU</translation>
    </message>
    <message>
        <source>Sine</source>
        <translation>Синус</translation>
    </message>
    <message>
        <source>Gaussian</source>
        <translation>Гауссиана</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>Ступенька</translation>
    </message>
    <message>
        <source>The network is not computable. {reasons}</source>
        <translation>Сеть невычислима. {reasons}</translation>
    </message>
    <message>
        <source>There is no input neuron. Add a circle.</source>
        <translation>Нет входного нейрона. Добавьте круг.</translation>
    </message>
    <message>
        <source>There is no output neuron. Add a diamond.</source>
        <translation>Нет выходного нейрона. Добавьте ромб.</translation>
    </message>
    <message>
        <source>{name} feeds itself, so its value can never be worked out. Remove that synapse.</source>
        <translation>{name} подаёт сигнал сам себе, поэтому его не вычислить. Удалите этот синапс.</translation>
    </message>
    <message>
        <source>{names} form a cycle: each waits for another. Remove one of its synapses.</source>
        <translation>{names} образуют цикл и ждут друг друга. Удалите один из его синапсов.</translation>
    </message>
    <message>
        <source>{source} feeds the input {target}, but inputs only hold data.</source>
        <translation>{source} подаёт сигнал во вход {target}, но входы только хранят данные.</translation>
    </message>
    <message>
        <source>The output {source} feeds {target}, but outputs come last.</source>
        <translation>Выход {source} подаёт сигнал в {target}, но выходы стоят последними.</translation>
    </message>
    <message>
        <source>{source} is joined to {target} more than once.</source>
        <translation>{source} соединён с {target} больше одного раза.</translation>
    </message>
    <message>
        <source>Nothing feeds {name}. Draw a synapse into it.</source>
        <translation>В {name} ничего не входит. Проведите в него синапс.</translation>
    </message>
    <message>
        <source>{name} reaches no output, so it changes nothing.</source>
        <translation>Сигнал от {name} не доходит до выходов и ни на что не влияет.</translation>
    </message>
    <message>
        <source>No synapse leaves an output: outputs come last.</source>
        <translation>Из выхода синапс не провести: выходы стоят последними.</translation>
    </message>
    <message>
        <source>No synapse enters an input: inputs only hold data.</source>
        <translation>Во вход синапс не провести: входы только хранят данные.</translation>
    </message>
    <message>
        <source>Choose another neuron to join this one to.</source>
        <translation>Выберите другой нейрон, чтобы соединить с ним этот.</translation>
    </message>
    <message>
        <source>Select neurons in at least two columns.</source>
        <translation>Выберите нейроны хотя бы в двух столбцах.</translation>
    </message>
    <message>
        <source>These neurons are already joined.</source>
        <translation>Эти нейроны уже соединены.</translation>
    </message>
    <message>
        <source>A formula is written for networks of up to {limit:,} parameters.</source>
        <translation>Формула выписывается, если параметров в сети не больше {limit}.</translation>
    </message>
    <message>
        <source>A network may have at most {neurons:,} neurons and {synapses:,} synapses.</source>
        <translation>В сети может быть нейронов не больше {neurons}, синапсов — не больше {synapses}.</translation>
    </message>
    <message>
        <source>Give the size of each layer from inputs to outputs, such as 2-4-1.</source>
        <translation>Укажите размеры слоёв от входов к выходам, например 2-4-1.</translation>
    </message>
    <message>
        <source>The thesis&apos;s networks are {names}.</source>
        <translation>Сети из дипломной работы: {names}.</translation>
    </message>
    <message>
        <source>Some weights or biases are not set. Train the network first.</source>
        <translation>Заданы не все веса и смещения. Сначала обучите сеть.</translation>
    </message>
    <message>
        <source>This network gives numbers and not classes, so it has no probabilities.</source>
        <translation>Эта сеть выдаёт числа, а не классы, поэтому вероятностей у неё нет.</translation>
    </message>
    <message>
        <source>{path}: {reason}</source>
        <translation>{path}: {reason}</translation>
    </message>
    <message>
        <source>Annealing over structures</source>
        <translation>Отжиг структур</translation>
    </message>
    <message>
        <source>A family is a formula in x with 1 to {most} coefficients, such as a*sin(b*x) or poly5.</source>
        <translation>Семейство — это формула от x с коэффициентами (от 1 до {most}), например a*sin(b*x) или poly5.</translation>
    </message>
    <message>
        <source>“{name}” is not a coefficient of this family, which has {names}.</source>
        <translation>«{name}» — не коэффициент этого семейства. В нём есть: {names}.</translation>
    </message>
    <message>
        <source>A range must run from a smaller finite number to a larger, not {low:g} to {high:g}.</source>
        <translation>Диапазон должен идти от меньшего конечного числа к большему, а не от {low:g} до {high:g}.</translation>
    </message>
    <message>
        <source>{formula} is undefined or too large at x = {x:.6g}. Narrow the ranges or the domain.</source>
        <translation>Значение {formula} не определено или слишком велико при x = {x:.6g}. Сузьте диапазоны или область.</translation>
    </message>
    <message>
        <source>The degree must be from 1 to {most}.</source>
        <translation>Степень должна быть от 1 до {most}.</translation>
    </message>
    <message>
        <source>A range needs two numbers, not “{text}”.</source>
        <translation>Для диапазона нужны два числа, а не «{text}».</translation>
    </message>
    <message>
        <source>Write ranges like a = 1..6; b = 0..pi, not “{text}”.</source>
        <translation>Диапазоны пишутся так: a = 1..6; b = 0..pi, а не «{text}».</translation>
    </message>
    <message>
        <source>Cannot use the progress file {path}: {reason}. Name another file.</source>
        <translation>Файл хода поиска {path} не подходит: {reason}. Укажите другой.</translation>
    </message>
    <message>
        <source>it is not a search&apos;s progress</source>
        <translation>в нём записан не ход поиска</translation>
    </message>
    <message>
        <source>it is damaged</source>
        <translation>он повреждён</translation>
    </message>
    <message>
        <source>it comes from another version of Neurodraw</source>
        <translation>он создан другой версией Neurodraw</translation>
    </message>
    <message>
        <source>it belongs to a search with another task, rule, seed or version</source>
        <translation>он относится к поиску с другой задачей, правилом, зерном или версией</translation>
    </message>
    <message>
        <source>Progress is not being saved to {path}: {reason}. The search goes on.</source>
        <translation>Ход поиска не сохраняется в {path}: {reason}. Поиск продолжается.</translation>
    </message>
    <message>
        <source>The time for annealing must be a number of seconds above 0.</source>
        <translation>Время отжига в секундах должно быть больше 0.</translation>
    </message>
    <message>
        <source>The thesis&apos;s procedure tries every architecture, so it cannot anneal.</source>
        <translation>Методика дипломной работы перебирает все архитектуры, поэтому отжиг с ней несовместим.</translation>
    </message>
    <message>
        <source>The number of workers must be from 1 to {most}.</source>
        <translation>Число процессов должно быть от 1 до {most}.</translation>
    </message>
    <message>
        <source>A search takes at most {most} restarts, and at least one epoch.</source>
        <translation>Для поиска нужна хотя бы одна эпоха, а стартов — не больше {most}.</translation>
    </message>
    <message>
        <source>Fully connected, a searched network may have at most {limit:,} parameters.</source>
        <translation>У полносвязной сети в поиске параметров может быть не больше {limit}.</translation>
    </message>
    <message>
        <source>A step neuron has no gradient, so {method} cannot train it. Use annealing, or auto.</source>
        <translation>У ступеньки нет градиента, поэтому метод «{method}» её не обучит. Выберите «Отжиг» или «Авто».</translation>
    </message>
    <message>
        <source>The drawn network is outside these rules, so annealing cannot start from it. Check the hidden neurons, activations and limits, or choose the free rule.</source>
        <translation>Нарисованная сеть не отвечает этим правилам, поэтому отжиг не может начать с неё. Проверьте скрытые нейроны, активации и ограничения или выберите свободное правило.</translation>
    </message>
    <message>
        <source>No architecture fits these limits. Allow more synapses, layers or fan-in.</source>
        <translation>Под эти ограничения не подходит ни одна архитектура. Разрешите больше синапсов, слоёв или входящих связей.</translation>
    </message>
    <message>
        <source>{formula} is undefined at {place:.6g}. Change the formula or the domain.</source>
        <translation>Значение {formula} не определено в точке {place:.6g}. Измените формулу или область.</translation>
    </message>
    <message>
        <source>A worker process ended, perhaps for lack of memory. Whatever was done is saved.</source>
        <translation>Рабочий процесс завершился, возможно, из-за нехватки памяти. Всё сделанное сохранено.</translation>
    </message>
    <message>
        <source>Results are saved as .csv or .json, not as {path}.</source>
        <translation>Результаты сохраняются в .csv или .json, а не в {path}.</translation>
    </message>
    <message>
        <source>{name} is itself fully connected.</source>
        <translation>{name} и есть полносвязная сеть.</translation>
    </message>
    <message>
        <source>{name} has {saving:.0%} fewer synapses than the fully connected network, which did no better in the time given.</source>
        <translation>У {name} на {saving:.0%} меньше синапсов, чем у полносвязной сети, а та за отведённое время не стала лучше.</translation>
    </message>
    <message>
        <source>{name} does as well as the fully connected network, with {saving:.0%} fewer synapses.</source>
        <translation>{name} не уступает полносвязной сети, а синапсов в ней на {saving:.0%} меньше.</translation>
    </message>
    <message>
        <source>{name} beats the fully connected network, with {saving:.0%} fewer synapses.</source>
        <translation>{name} лучше полносвязной сети, а синапсов в ней на {saving:.0%} меньше.</translation>
    </message>
    <message>
        <source>{name} has {saving:.0%} fewer synapses than the fully connected network, and {ratio}× its error.</source>
        <translation>У {name} на {saving:.0%} меньше синапсов, чем у полносвязной сети, а ошибка — {ratio}× от её ошибки.</translation>
    </message>
    <message>
        <source>Not exhaustive. Structures tried by annealing: {count:,}.</source>
        <translation>Перебор неполный. Структур испробовано отжигом: {count}.</translation>
    </message>
    <message>
        <source>{name} wins as the smallest of those tied for first.</source>
        <translation>Побеждает {name}: это наименьшая из сетей, разделивших первое место.</translation>
    </message>
    <message>
        <source>A worst case is an estimate: a harder function or a better fit may exist.</source>
        <translation>Худший случай — это оценка: может найтись функция труднее или приближение точнее.</translation>
    </message>
    <message>
        <source>The leaders were still improving, so more effort may change their order.</source>
        <translation>Лидеры ещё улучшались, поэтому в более тщательном режиме их порядок может измениться.</translation>
    </message>
    <message>
        <source>Each network was trained once, so luck has a large part in this ranking.</source>
        <translation>Каждая сеть обучалась один раз, поэтому в этом рейтинге много случайного.</translation>
    </message>
    <message>
        <source>Ranked on the training rows, as there are too few to hold any out.</source>
        <translation>Рейтинг составлен по обучающим строкам: их слишком мало, чтобы отложить часть.</translation>
    </message>
    <message>
        <source>{number} s</source>
        <translation>{number} с</translation>
    </message>
    <message>
        <source>{number} min</source>
        <translation>{number} мин</translation>
    </message>
    <message>
        <source>{number} h</source>
        <translation>{number} ч</translation>
    </message>
    <message>
        <source>Round {number} of {total}</source>
        <translation>Тур {number} из {total}</translation>
    </message>
    <message>
        <source>Settling close contests</source>
        <translation>Уточнение близких результатов</translation>
    </message>
    <message>
        <source>Thesis</source>
        <translation>Из диплома</translation>
    </message>
    <message>
        <source>Hidden neurons may skip layers; inputs and outputs may not.</source>
        <translation>Скрытые нейроны можно соединять через слой, входы и выходы — нет.</translation>
    </message>
    <message>
        <source>Layered</source>
        <translation>Послойное</translation>
    </message>
    <message>
        <source>Each layer feeds only the next.</source>
        <translation>Каждый слой связан только со следующим.</translation>
    </message>
    <message>
        <source>Free</source>
        <translation>Свободное</translation>
    </message>
    <message>
        <source>Any computable network with no dead end.</source>
        <translation>Любая вычислимая сеть без тупиков.</translation>
    </message>
    <message>
        <source>The rules are {names}.</source>
        <translation>Есть такие правила: {names}.</translation>
    </message>
    <message>
        <source>Choose activations from {names}.</source>
        <translation>Выберите активации из списка: {names}.</translation>
    </message>
    <message>
        <source>A search takes from 0 to {most} hidden neurons, the smaller number first.</source>
        <translation>Скрытых нейронов в поиске может быть от 0 до {most}; меньшее число идёт первым.</translation>
    </message>
    <message>
        <source>Limits, and the numbers of inputs and outputs, must be at least 1.</source>
        <translation>Ограничения, число входов и число выходов должны быть не меньше 1.</translation>
    </message>
    <message>
        <source>A search takes at most {most} inputs and hidden neurons together, and {most} outputs.</source>
        <translation>В поиске входов и скрытых нейронов вместе может быть не больше {most}, выходов — тоже не больше {most}.</translation>
    </message>
    <message>
        <source>Listing the architectures</source>
        <translation>Перечисление архитектур</translation>
    </message>
    <message>
        <source>Training each network once</source>
        <translation>Однократное обучение сетей</translation>
    </message>
    <message>
        <source>The cluster at {address} failed: {reason}. Whatever was done is saved.</source>
        <translation>Сбой кластера {address}: {reason}. Всё сделанное сохранено.</translation>
    </message>
    <message>
        <source>Fitting random functions</source>
        <translation>Приближение случайных функций</translation>
    </message>
    <message>
        <source>Hunting for worst functions</source>
        <translation>Поиск худших функций</translation>
    </message>
    <message>
        <source>Confirming the worst cases</source>
        <translation>Проверка худших случаев</translation>
    </message>
    <message>
        <source>The task needs this many outputs: {needed} ({names}). The network has {found}.</source>
        <translation>Задаче нужно выходов: {needed} ({names}). В сети их {found}.</translation>
    </message>
    <message>
        <source>The task needs this many inputs: {needed} ({names}). The network has {found}.</source>
        <translation>Задаче нужно входов: {needed} ({names}). В сети их {found}.</translation>
    </message>
    <message>
        <source>Input {name}: {reason}</source>
        <translation>Вход {name}: {reason}</translation>
    </message>
    <message>
        <source>The formula of input {name} uses “{variable}”, but the numeric features are {known}.</source>
        <translation>В формуле входа {name} есть «{variable}», а числовые признаки такие: {known}.</translation>
    </message>
    <message>
        <source>A formula may have at most {limit:,} characters.</source>
        <translation>Символов в формуле может быть не больше {limit}.</translation>
    </message>
    <message>
        <source>The formula is empty. Type one, such as x^3 - x.</source>
        <translation>Формула пуста. Введите, например, x^3 - x.</translation>
    </message>
    <message>
        <source>The formula ends too soon: a number or a variable is missing.</source>
        <translation>Формула обрывается: не хватает числа или переменной.</translation>
    </message>
    <message>
        <source>A formula cannot start with “{found}”.</source>
        <translation>Формула не может начинаться с «{found}».</translation>
    </message>
    <message>
        <source>In the formula, “{found}” cannot follow “{before}”.</source>
        <translation>В формуле «{found}» не может стоять после «{before}».</translation>
    </message>
    <message>
        <source>The formula closes a bracket that was never opened.</source>
        <translation>В формуле лишняя закрывающая скобка.</translation>
    </message>
    <message>
        <source>A formula like 1/2x can be read in two ways. Write 1/(2x) or (1/2)x.</source>
        <translation>Запись вида 1/2x читается двояко. Напишите 1/(2x) или (1/2)x.</translation>
    </message>
    <message>
        <source>A formula may be nested at most {limit} deep.</source>
        <translation>Глубина вложенности в формуле — не больше {limit}.</translation>
    </message>
    <message>
        <source>A formula like e^2x can be read in two ways. Write e^(2x) or e^2*x.</source>
        <translation>Запись вида e^2x читается двояко. Напишите e^(2x) или e^2*x.</translation>
    </message>
    <message>
        <source>There is no function “{name}”. There are: {known}.</source>
        <translation>Функции «{name}» нет. Есть такие: {known}.</translation>
    </message>
    <message>
        <source>min, max, mod and pow take two values, as in max(x, 0).</source>
        <translation>У min, max, mod и pow два аргумента, например max(x, 0).</translation>
    </message>
    <message>
        <source>The formula opens a bracket that is never closed.</source>
        <translation>В формуле не закрыта скобка.</translation>
    </message>
    <message>
        <source>The number of samples must be from 2 to {limit:,}.</source>
        <translation>Число примеров должно быть от 2 до {limit}.</translation>
    </message>
    <message>
        <source>Noise must be a finite number, 0 or more.</source>
        <translation>Шум должен быть конечным числом не меньше 0.</translation>
    </message>
    <message>
        <source>The domain needs one range, or one for each of the variables {names}.</source>
        <translation>Для области нужен один диапазон или по одному на каждую из переменных {names}.</translation>
    </message>
    <message>
        <source>The domain must run from a smaller finite number to a larger, not {low:g} to {high:g}.</source>
        <translation>Область должна идти от меньшего конечного числа к большему, а не от {low:g} до {high:g}.</translation>
    </message>
    <message>
        <source>{formula} is undefined or too large at {place}. Change the formula or the domain.</source>
        <translation>Значение {formula} не определено или слишком велико при {place}. Измените формулу или область.</translation>
    </message>
    <message>
        <source>{formula} grows without bound near {place}. Change the formula or the domain.</source>
        <translation>Значение {formula} неограниченно растёт вблизи {place}. Измените формулу или область.</translation>
    </message>
    <message>
        <source>XOR quadrants</source>
        <translation>Квадранты XOR</translation>
    </message>
    <message>
        <source>Circle</source>
        <translation>Круг</translation>
    </message>
    <message>
        <source>Two Gaussians</source>
        <translation>Две гауссианы</translation>
    </message>
    <message>
        <source>Spirals</source>
        <translation>Спирали</translation>
    </message>
    <message>
        <source>Moons</source>
        <translation>Полумесяцы</translation>
    </message>
    <message>
        <source>Three blobs</source>
        <translation>Три облака</translation>
    </message>
    <message>
        <source>AND gate</source>
        <translation>Элемент И</translation>
    </message>
    <message>
        <source>OR gate</source>
        <translation>Элемент ИЛИ</translation>
    </message>
    <message>
        <source>NAND gate</source>
        <translation>Элемент И-НЕ</translation>
    </message>
    <message>
        <source>XOR gate</source>
        <translation>Элемент XOR</translation>
    </message>
    <message>
        <source>Plane</source>
        <translation>Плоскость</translation>
    </message>
    <message>
        <source>Bumps</source>
        <translation>Холмы</translation>
    </message>
    <message>
        <source>There is no point set “{name}”. There are: {known}.</source>
        <translation>Набора точек «{name}» нет. Есть такие: {known}.</translation>
    </message>
    <message>
        <source>Noise must be from 0 to 1.</source>
        <translation>Шум должен быть от 0 до 1.</translation>
    </message>
    <message>
        <source>There are no points yet. Paint some.</source>
        <translation>Точек пока нет. Нарисуйте их.</translation>
    </message>
    <message>
        <source>Rows times inputs may be at most {limit:,}. Choose fewer columns or rows.</source>
        <translation>Произведение числа строк на число входов — не больше {limit}. Возьмите меньше столбцов или строк.</translation>
    </message>
    <message>
        <source>The formula of input {name} is undefined or too large at {place}.</source>
        <translation>Формула входа {name} не определена или слишком велика при {place}.</translation>
    </message>
    <message>
        <source>The test fraction must be at least 0 and below 1.</source>
        <translation>Доля теста должна быть не меньше 0 и меньше 1.</translation>
    </message>
    <message>
        <source>This is not a table. Save it as CSV, TSV, spaced text, xlsx, xls or ods.</source>
        <translation>Это не таблица. Сохраните её как CSV, TSV, текст с пробелами, xlsx, xls или ods.</translation>
    </message>
    <message>
        <source>This is not a table: a line is longer than {size} MB.</source>
        <translation>Это не таблица: в ней есть строка длиннее {size} МБ.</translation>
    </message>
    <message>
        <source>The table has a quote (&quot;) that is not closed at the end of its cell.</source>
        <translation>В таблице есть кавычка (&quot;), не закрытая до конца ячейки.</translation>
    </message>
    <message>
        <source>There are {features:,} rows of features but {targets:,} of targets.</source>
        <translation>Строк с признаками — {features}, а с целями — {targets}.</translation>
    </message>
    <message>
        <source>A table needs rows of equal length, and at least one.</source>
        <translation>В таблице нужна хотя бы одна строка, и все строки должны быть одной длины.</translation>
    </message>
    <message>
        <source>The table has no rows of data.</source>
        <translation>В таблице нет строк с данными.</translation>
    </message>
    <message>
        <source>Row {row} has more than the {count} cells of the others. Is a separator part of a value?</source>
        <translation>В строке {row} больше ячеек, чем в остальных ({count}). Не попал ли разделитель в значение?</translation>
    </message>
    <message>
        <source>The table is empty.</source>
        <translation>Таблица пуста.</translation>
    </message>
    <message>
        <source>Row {row} has {names} names, but the rows under it have {cells} cells. Mend the header, or choose to read the table without one (--no-header).</source>
        <translation>Имён в строке {row} — {names}, а ячеек в строках под ней — {cells}. Исправьте заголовок или прочитайте таблицу без него (--no-header).</translation>
    </message>
    <message>
        <source>A row such as 1,5 may be one number or two. Choose the decimal mark.</source>
        <translation>Строка вида 1,5 может быть одним числом или двумя. Выберите десятичный знак.</translation>
    </message>
    <message>
        <source>The table lacks columns that the network needs: {missing}. It has: {names}.</source>
        <translation>В таблице нет нужных сети столбцов: {missing}. В ней есть: {names}.</translation>
    </message>
    <message>
        <source>The network needs this many columns: {needed} ({names}). The table has {found}.</source>
        <translation>Сети нужно столбцов: {needed} ({names}). В таблице их {found}.</translation>
    </message>
    <message>
        <source>Row {row}, column “{name}”: the network has never seen “{value}”. It knows: {known}.</source>
        <translation>Строка {row}, столбец «{name}»: сеть не встречала значения «{value}». Ей известны: {known}.</translation>
    </message>
    <message>
        <source>No table is chosen.</source>
        <translation>Таблица не выбрана.</translation>
    </message>
    <message>
        <source>No row is complete: there are gaps in {names}.</source>
        <translation>Нет ни одной полной строки: есть пропуски в {names}.</translation>
    </message>
    <message>
        <source>Column “{name}” has the one value “{value}”, so there are no classes to tell apart.</source>
        <translation>В столбце «{name}» одно значение, «{value}», поэтому различать нечего.</translation>
    </message>
    <message>
        <source>At least one input column and one target are needed. The table has: {names}.</source>
        <translation>Нужны хотя бы один входной столбец и один целевой. В таблице есть: {names}.</translation>
    </message>
    <message>
        <source>Column “{name}” is chosen twice.</source>
        <translation>Столбец «{name}» выбран дважды.</translation>
    </message>
    <message>
        <source>Column “{name}” gives classes, so it must be the only target.</source>
        <translation>Столбец «{name}» задаёт классы, поэтому должен быть единственной целью.</translation>
    </message>
    <message>
        <source>Column “{name}” names the rows and not classes of them. Choose another target.</source>
        <translation>В столбце «{name}» имена строк, а не их классы. Выберите другую цель.</translation>
    </message>
    <message>
        <source>A table may have at most {columns:,} columns and {cells:,} cells.</source>
        <translation>В таблице может быть столбцов не больше {columns}, ячеек — не больше {cells}.</translation>
    </message>
    <message>
        <source>The table has no column “{name}”. Its {count} columns are: {names}.</source>
        <translation>В таблице нет столбца «{name}». Её столбцы (всего {count}): {names}.</translation>
    </message>
    <message>
        <source>In column “{name}”, {cell} may be a fraction or thousands. Choose the decimal mark.</source>
        <translation>В столбце «{name}» запись {cell} может означать дробь или тысячи. Выберите десятичный знак.</translation>
    </message>
    <message>
        <source>Row {row}, column “{name}”: “{cell}” is not a usable number. Mend it or clear it.</source>
        <translation>Строка {row}, столбец «{name}»: «{cell}» не годится как число. Исправьте или очистите ячейку.</translation>
    </message>
    <message>
        <source>Column “{name}” has {count:,} different values, too many to take as categories.</source>
        <translation>В столбце «{name}» слишком много разных значений ({count}), чтобы считать их категориями.</translation>
    </message>
    <message>
        <source>The workbook cannot be read: {reason}.</source>
        <translation>Не удалось прочитать книгу: {reason}.</translation>
    </message>
    <message>
        <source>The workbook unpacks to more than {size} GB.</source>
        <translation>После распаковки книга занимает больше {size} ГБ.</translation>
    </message>
    <message>
        <source>The workbook has no sheet “{name}”. It has: {names}.</source>
        <translation>В книге нет листа «{name}». В ней есть: {names}.</translation>
    </message>
    <message>
        <source>log and round take one value. Write a fraction there with a point: 0.5.</source>
        <translation>У log и round один аргумент. Дроби в нём пишите с точкой: 0.5.</translation>
    </message>
    <message>
        <source>A formula cannot hold the sign “{sign}”.</source>
        <translation>В формуле не может быть знака «{sign}».</translation>
    </message>
    <message>
        <source>Backpropagation (SGD)</source>
        <translation>Обратное распр. (SGD)</translation>
    </message>
    <message>
        <source>Momentum</source>
        <translation>SGD с инерцией</translation>
    </message>
    <message>
        <source>Adam</source>
        <translation>Adam</translation>
    </message>
    <message>
        <source>Levenberg–Marquardt</source>
        <translation>Левенберг–Марквардт</translation>
    </message>
    <message>
        <source>Classic annealing</source>
        <translation>Классический отжиг</translation>
    </message>
    <message>
        <source>There is no training method “{name}”. Choose from auto, {names}.</source>
        <translation>Метода обучения «{name}» нет. Есть такие: auto, {names}.</translation>
    </message>
    <message>
        <source>A network of this size has room for at most {limit:,} restarts.</source>
        <translation>Для сети такого размера стартов может быть не больше {limit}.</translation>
    </message>
    <message>
        <source>The error fell below the tolerance.</source>
        <translation>Ошибка стала меньше допуска.</translation>
    </message>
    <message>
        <source>The error stopped improving.</source>
        <translation>Ошибка перестала уменьшаться.</translation>
    </message>
    <message>
        <source>The last epoch is done. Train again to go on.</source>
        <translation>Эпохи закончились. Обучение можно продолжить.</translation>
    </message>
    <message>
        <source>Time is up. Train again to go on.</source>
        <translation>Время вышло. Обучение можно продолжить.</translation>
    </message>
    <message>
        <source>Too many moves in a row were refused. Shorter segments would go further.</source>
        <translation>Слишком много отказов подряд. С отрезками покороче отжиг пройдёт дальше.</translation>
    </message>
    <message>
        <source>The error blew up, so the last good weights were kept. Try a smaller rate, or the method auto.</source>
        <translation>Обучение разошлось; оставлены последние годные веса. Уменьшите шаг или выберите метод «Авто».</translation>
    </message>
    <message>
        <source>Stopped on request.</source>
        <translation>Остановлено.</translation>
    </message>
    <message>
        <source>The setting {name} cannot be {value}. {reason}.</source>
        <translation>Настройка {name} не может быть равна {value}. {reason}.</translation>
    </message>
    <message>
        <source>There is no setting {name}. The settings are {names}.</source>
        <translation>Настройки {name} нет. Есть такие: {names}.</translation>
    </message>
    <message>
        <source>The GPU has too little free memory for this. Use the device cpu.</source>
        <translation>На GPU не хватает свободной памяти. Выберите устройство cpu.</translation>
    </message>
    <message>
        <source>Untitled</source>
        <translation>Без имени</translation>
    </message>
    <message>
        <source>Neurodraw was closed with unsaved work: {names}. Open it?</source>
        <translation>Neurodraw был закрыт с несохранённой работой: {names}. Открыть её?</translation>
    </message>
    <message>
        <source>The unsaved work is kept, and will be offered at the next start.</source>
        <translation>Несохранённая работа не потеряна и будет предложена при следующем запуске.</translation>
    </message>
    <message>
        <source>Select</source>
        <translation>Выбор</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>Вход</translation>
    </message>
    <message>
        <source>Hidden</source>
        <translation>Скрытый</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>Выход</translation>
    </message>
    <message>
        <source>Synapse</source>
        <translation>Синапс</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>Отменить</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>Повторить</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>Вырезать</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>Копировать</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>Вставить</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>Дублировать</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>Удалить</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>Выбрать всё</translation>
    </message>
    <message>
        <source>Select with ancestors</source>
        <translation>Выбрать с предками</translation>
    </message>
    <message>
        <source>Rename, or type a weight</source>
        <translation>Переименовать или ввести вес</translation>
    </message>
    <message>
        <source>Connect to the next selection</source>
        <translation>Соединить со следующим выбором</translation>
    </message>
    <message>
        <source>Connect left to right</source>
        <translation>Соединить слева направо</translation>
    </message>
    <message>
        <source>Freeze or unfreeze</source>
        <translation>Заморозить или разморозить</translation>
    </message>
    <message>
        <source>Prune to zero</source>
        <translation>Обнулить и заморозить</translation>
    </message>
    <message>
        <source>Add a layer…</source>
        <translation>Добавить слой…</translation>
    </message>
    <message>
        <source>Use a template…</source>
        <translation>Взять шаблон…</translation>
    </message>
    <message>
        <source>Tidy by layers</source>
        <translation>Расставить по слоям</translation>
    </message>
    <message>
        <source>Align in a column</source>
        <translation>Выровнять в столбец</translation>
    </message>
    <message>
        <source>Align in a row</source>
        <translation>Выровнять в ряд</translation>
    </message>
    <message>
        <source>Fit to the window</source>
        <translation>Вписать в окно</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>Приблизить</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>Отдалить</translation>
    </message>
    <message>
        <source>Snap to the grid and to neurons</source>
        <translation>Привязка к сетке и нейронам</translation>
    </message>
    <message>
        <source>Show weights as numbers</source>
        <translation>Показывать веса числами</translation>
    </message>
    <message>
        <source>Train</source>
        <translation>Обучить</translation>
    </message>
    <message>
        <source>Undo: {step}</source>
        <translation>Отменить: {step}</translation>
    </message>
    <message>
        <source>Redo: {step}</source>
        <translation>Повторить: {step}</translation>
    </message>
    <message>
        <source>Insert a neuron</source>
        <translation>Вставить нейрон</translation>
    </message>
    <message>
        <source>Add an input</source>
        <translation>Добавить входной нейрон</translation>
    </message>
    <message>
        <source>Add a hidden neuron</source>
        <translation>Добавить скрытый нейрон</translation>
    </message>
    <message>
        <source>Add an output</source>
        <translation>Добавить выходной нейрон</translation>
    </message>
    <message>
        <source>Activation</source>
        <translation>Активация</translation>
    </message>
    <message>
        <source>An interval&apos;s level is a share such as 0.9: above 0 and at most {most}.</source>
        <translation>Уровень интервала — это доля, например 0.9: больше 0 и не больше {most}.</translation>
    </message>
    <message>
        <source>The interval rests on only {rows} unseen rows, so it takes the misses to be bell-shaped.</source>
        <translation>Интервал опирается на малое число новых строк ({rows}), поэтому ошибки считаются нормально распределёнными.</translation>
    </message>
    <message>
        <source>This network gives classes, so it has probabilities in place of an interval.</source>
        <translation>Эта сеть выдаёт классы, поэтому вместо интервала у неё вероятности.</translation>
    </message>
    <message>
        <source>There is no prediction interval: these weights have not been checked on rows that they did not learn from. Train the network with some test rows.</source>
        <translation>Интервала прогноза нет: эти веса не проверены на строках, на которых они не учились. Обучите сеть, оставив тестовые строки.</translation>
    </message>
    <message>
        <source>There is no prediction interval: it takes {needed} test rows, and there were {rows}.</source>
        <translation>Интервала прогноза нет: нужно тестовых строк: {needed}, а было {rows}.</translation>
    </message>
    <message>
        <source>The device {device} failed ({reason}). The work goes on with the CPU.</source>
        <translation>Сбой устройства {device} ({reason}). Работа продолжается на процессоре.</translation>
    </message>
    <message>
        <source>Mean square</source>
        <translation>Средний квадрат</translation>
    </message>
    <message>
        <source>Half the squares</source>
        <translation>Полусумма квадратов</translation>
    </message>
    <message>
        <source>Cross-entropy</source>
        <translation>Перекрёстная энтропия</translation>
    </message>
    <message>
        <source>Cross-entropy compares probabilities. Give every output the sigmoid activation, or choose another loss.</source>
        <translation>Перекрёстная энтропия сравнивает вероятности. Задайте каждому выходу активацию «Сигмоида» или выберите другую функцию потерь.</translation>
    </message>
    <message>
        <source>Cross-entropy needs targets from 0 to 1, and these run from {low:.3g} to {high:.3g}.</source>
        <translation>Для перекрёстной энтропии цели должны быть от 0 до 1, а здесь они от {low:.3g} до {high:.3g}.</translation>
    </message>
    <message>
        <source>The network must be a Network, a Project, or sizes such as “8-4-1”.</source>
        <translation>Сеть задаётся как Network, Project или размерами, например «8-4-1».</translation>
    </message>
    <message>
        <source>The network holds the number {value:g}, too large for float32. Export it in float64.</source>
        <translation>В сети есть число {value:g}, слишком большое для float32. Экспортируйте её в float64.</translation>
    </message>
    <message>
        <source>A name in square brackets is a column&apos;s value, in your own units.</source>
        <translation>Имя в квадратных скобках — значение столбца в ваших единицах.</translation>
    </message>
    <message>
        <source>What float32 costs is unknown: the network has no answer for the rows tried.</source>
        <translation>Погрешность float32 неизвестна: на пробных строках у сети нет ответа.</translation>
    </message>
    <message>
        <source>This network&apos;s numbers do not fit in float32. Export it in float64.</source>
        <translation>Числа этой сети не помещаются в float32. Экспортируйте её в float64.</translation>
    </message>
    <message>
        <source>On {rows:,} random rows, float32 changed a probability by at most {error}.</source>
        <translation>На случайных строках ({rows}) float32 изменил вероятность не более чем на {error}.</translation>
    </message>
    <message>
        <source>On {rows:,} random rows, float32 changed the answer by at most {error}.</source>
        <translation>На случайных строках ({rows}) float32 изменил ответ не более чем на {error}.</translation>
    </message>
    <message>
        <source>This network needs more than the {limit:,} columns that a spreadsheet has.</source>
        <translation>Этой сети нужно больше столбцов, чем есть в электронной таблице ({limit}).</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>Примечание</translation>
    </message>
    <message>
        <source>state of {name}</source>
        <translation>состояние: {name}</translation>
    </message>
    <message>
        <source>worst state</source>
        <translation>худшее состояние</translation>
    </message>
    <message>
        <source>step</source>
        <translation>шаг</translation>
    </message>
    <message>
        <source>Needs a value for:</source>
        <translation>Нужно значение:</translation>
    </message>
    <message>
        <source>Outside the training range:</source>
        <translation>Вне диапазона обучения:</translation>
    </message>
    <message>
        <source>An input&apos;s formula is undefined here.</source>
        <translation>Формула одного из входов здесь не определена.</translation>
    </message>
    <message>
        <source>A spreadsheet is written for networks of up to {limit:,} parameters.</source>
        <translation>Электронная таблица создаётся для сетей, в которых не более {limit} параметров.</translation>
    </message>
    <message>
        <source>One case</source>
        <translation>Один случай</translation>
    </message>
    <message>
        <source>Many cases</source>
        <translation>Много случаев</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>Расчёт</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>Веса</translation>
    </message>
    <message>
        <source>A spreadsheet holds names of up to {limit:,} characters.</source>
        <translation>В электронной таблице имя может содержать не более {limit} знаков.</translation>
    </message>
    <message>
        <source>Lists</source>
        <translation>Списки</translation>
    </message>
    <message>
        <source>For more cases, select whole rows by their numbers, and copy them below.</source>
        <translation>Чтобы добавить случаи, выделите целые строки по их номерам и скопируйте их ниже.</translation>
    </message>
    <message>
        <source>Neural network</source>
        <translation>Нейронная сеть</translation>
    </message>
    <message>
        <source>Type in the yellow cells, and the answer follows.</source>
        <translation>Введите значения в жёлтые ячейки, и появится ответ.</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>Ответ</translation>
    </message>
    <message>
        <source>Trained from</source>
        <translation>Обучена от</translation>
    </message>
    <message>
        <source>Trained to</source>
        <translation>Обучена до</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Значение</translation>
    </message>
    <message>
        <source>± {margin:.3g} in 9 cases of 10</source>
        <translation>± {margin:.3g} в 9 случаях из 10</translation>
    </message>
    <message>
        <source>outside the training range</source>
        <translation>вне диапазона обучения</translation>
    </message>
    <message>
        <source>choose from the list</source>
        <translation>выберите из списка</translation>
    </message>
    <message>
        <source>type a number</source>
        <translation>введите число</translation>
    </message>
    <message>
        <source>Neuron</source>
        <translation>Нейрон</translation>
    </message>
    <message>
        <source>“{name}” is {value}, outside the training range of {low} to {high}.</source>
        <translation>«{name}» = {value}, это вне диапазона обучения от {low} до {high}.</translation>
    </message>
    <message>
        <source>Row {rows}: “{name}” is {value}, outside the training range of {low} to {high}.</source>
        <translation>Строка {rows}: «{name}» = {value}, это вне диапазона обучения от {low} до {high}.</translation>
    </message>
    <message>
        <source>Rows {rows} ({count:,} in all): “{name}” goes as far as {value}, outside the training range of {low} to {high}.</source>
        <translation>Строки {rows} (всего {count}): «{name}» доходит до {value}, это вне диапазона обучения от {low} до {high}.</translation>
    </message>
    <message>
        <source>More columns outside the training range ({count:,}): {names}.</source>
        <translation>Ещё столбцы вне диапазона обучения ({count}): {names}.</translation>
    </message>
    <message>
        <source>“{id}” is an input, so it cannot have an activation.</source>
        <translation>«{id}» — вход, поэтому у него не может быть функции активации.</translation>
    </message>
    <message>
        <source>Each result needs a file of its own.</source>
        <translation>Каждому результату нужен свой файл.</translation>
    </message>
    <message>
        <source>{path} is an input, and would be lost. Give the result another name.</source>
        <translation>{path} — исходные данные, и они пропали бы. Дайте результату другое имя.</translation>
    </message>
    <message>
        <source>No row can be tested: each has its equal among the rows to train on.</source>
        <translation>Проверять не на чем: у каждой строки есть копия среди обучающих.</translation>
    </message>
    <message>
        <source>{folds} folds at random, each answered by this drawing trained afresh on the others.</source>
        <translation>Случайных частей: {folds}. На каждой отвечает эта сеть, обученная заново на остальных.</translation>
    </message>
    <message>
        <source>{folds} folds by group, each answered by this drawing trained afresh on the others.</source>
        <translation>Частей из целых групп: {folds}. На каждой отвечает эта сеть, обученная заново на остальных.</translation>
    </message>
    <message>
        <source>{folds} folds in order, each answered by this drawing trained afresh on earlier rows.</source>
        <translation>Частей по порядку: {folds}. На каждой отвечает эта сеть, обученная заново на более ранних строках.</translation>
    </message>
    <message>
        <source>Frozen weights stay, with whatever they have learnt.</source>
        <translation>Замороженные веса остаются со всем, чему они научились.</translation>
    </message>
    <message>
        <source>The number of folds must be from 2 to {most}.</source>
        <translation>Число частей должно быть от 2 до {most}.</translation>
    </message>
    <message>
        <source>{folds} folds need {needed} different rows, groups or moments, and there are {found}.</source>
        <translation>Для такого числа частей ({folds}) нужно разных строк, групп или моментов: {needed}, а есть {found}.</translation>
    </message>
    <message>
        <source>No row has a value in every column that the network needs.</source>
        <translation>Ни в одной строке не заполнены все столбцы, нужные сети.</translation>
    </message>
    <message>
        <source>An interval needs trained weights, and answers for rows that they have not seen.</source>
        <translation>Для интервала нужны обученные веса и ответы на строках, которых они не видели.</translation>
    </message>
    <message>
        <source>Give either the task that the network learnt or another table, not both.</source>
        <translation>Укажите либо задачу, на которой обучена сеть, либо другую таблицу, но не обе сразу.</translation>
    </message>
    <message>
        <source>This network has no task of its own. Give a table to judge it on.</source>
        <translation>У этой сети нет своей задачи. Укажите таблицу, на которой её оценить.</translation>
    </message>
    <message>
        <source>On the {rows:,} test rows, which it has not seen:</source>
        <translation>На тестовых строках ({rows}), которых она не видела:</translation>
    </message>
    <message>
        <source>On the {rows:,} training rows, which says little about new ones:</source>
        <translation>На обучающих строках ({rows}), что мало говорит о новых:</translation>
    </message>
    <message>
        <source>It does much better on the training rows, so it has partly learnt them by heart.</source>
        <translation>На обучающих строках она намного точнее, то есть отчасти выучила их наизусть.</translation>
    </message>
    <message>
        <source>So few test rows give only a rough figure; cross-validation gives a steadier one.</source>
        <translation>Тестовых строк мало, поэтому оценка грубая; перекрёстная проверка даст более надёжную.</translation>
    </message>
    <message>
        <source>it names the right class for {share:.1%}.</source>
        <translation>сеть верно называет класс в {share:.1%} случаев.</translation>
    </message>
    <message>
        <source>some get no answer, or one too large to count with.</source>
        <translation>для некоторых ответа нет или он слишком велик для расчёта.</translation>
    </message>
    <message>
        <source>it explains {share} of the targets&apos; variation, on average.</source>
        <translation>сеть объясняет в среднем {share} разброса целевых столбцов.</translation>
    </message>
    <message>
        <source>it typically misses “{name}” by {rmse}, and explains {share} of its variation.</source>
        <translation>сеть обычно ошибается в «{name}» на {rmse} и объясняет {share} разброса.</translation>
    </message>
    <message>
        <source>A linear model does about as well.</source>
        <translation>Линейная модель справляется примерно так же.</translation>
    </message>
    <message>
        <source>That is better than a linear model.</source>
        <translation>Это лучше линейной модели.</translation>
    </message>
    <message>
        <source>A linear model does better.</source>
        <translation>Линейная модель справляется лучше.</translation>
    </message>
    <message>
        <source>Linear</source>
        <translation>Линейная</translation>
    </message>
    <message>
        <source>SiLU</source>
        <translation>SiLU</translation>
    </message>
    <message>
        <source>ELU</source>
        <translation>ELU</translation>
    </message>
    <message>
        <source>Square</source>
        <translation>Квадрат</translation>
    </message>
    <message>
        <source>Neurons: {neurons:,}. Synapses: {synapses:,}.</source>
        <translation>Нейронов: {neurons}. Синапсов: {synapses}.</translation>
    </message>
    <message>
        <source>A family needs a space of architectures, such as a number of hidden neurons.</source>
        <translation>Для семейства нужно пространство архитектур, например число скрытых нейронов.</translation>
    </message>
    <message>
        <source>A design has no option {name}. Its options are {names}.</source>
        <translation>У подбора нет параметра {name}. Есть такие: {names}.</translation>
    </message>
    <message>
        <source>class shares</source>
        <translation>доли классов</translation>
    </message>
    <message>
        <source>mean</source>
        <translation>среднее</translation>
    </message>
    <message>
        <source>as drawn</source>
        <translation>как нарисована</translation>
    </message>
    <message>
        <source>straight line</source>
        <translation>прямая</translation>
    </message>
    <message>
        <source>The time must be above 0 and at most {most:,} s.</source>
        <translation>Время должно быть больше 0 и не больше {most} с.</translation>
    </message>
    <message>
        <source>The largest miss allowed must be a number above 0.</source>
        <translation>Наибольший допустимый промах должен быть числом больше 0.</translation>
    </message>
    <message>
        <source>At least one hidden layer must be allowed.</source>
        <translation>Нужно разрешить хотя бы один скрытый слой.</translation>
    </message>
    <message>
        <source>A design cannot use the activation “{name}”. Choose from {names}.</source>
        <translation>При подборе нельзя использовать активацию «{name}». Выберите из: {names}.</translation>
    </message>
    <message>
        <source>Fitting the weights on every training row</source>
        <translation>Подгонка весов по всем обучающим строкам</translation>
    </message>
    <message>
        <source>Learning the task with many networks</source>
        <translation>Множество сетей изучают задачу</translation>
    </message>
    <message>
        <source>Shrinking</source>
        <translation>Сокращение</translation>
    </message>
    <message>
        <source>Growing and pruning small networks</source>
        <translation>Наращивание и прореживание малых сетей</translation>
    </message>
    <message>
        <source>{formula} is undefined somewhere in its domain. Change the formula or the domain.</source>
        <translation>{formula} определена не во всей области. Измените формулу или область.</translation>
    </message>
    <message>
        <source>A step neuron has no gradient, so its network cannot be shrunk.</source>
        <translation>У ступенчатого нейрона нет градиента, поэтому такую сеть нельзя сократить.</translation>
    </message>
    <message>
        <source>Shrink starts from trained weights. Train the network first.</source>
        <translation>Сокращение начинается с обученных весов. Сначала обучите сеть.</translation>
    </message>
    <message>
        <source>Shrink takes at most {limit:,} parameters, not {count:,}.</source>
        <translation>Сократить можно сеть, где параметров не больше {limit}, а здесь их {count}.</translation>
    </message>
    <message>
        <source>A design takes at most {inputs:,} inputs and {outputs:,} outputs. Choose fewer columns.</source>
        <translation>При подборе входов может быть не больше {inputs}, а выходов — не больше {outputs}. Выберите меньше столбцов.</translation>
    </message>
    <message>
        <source>A largest miss is for numbers, and this task has classes.</source>
        <translation>Наибольший промах задают для чисел, а в этой задаче классы.</translation>
    </message>
    <message>
        <source>The smallest network for this task has {count} parameters. Allow at least that.</source>
        <translation>Параметров у наименьшей сети для этой задачи: {count}. Разрешите хотя бы столько.</translation>
    </message>
    <message>
        <source>The smallest network found that misses by under {limit:g}: {size} parameters, and {miss:.3g} at worst.</source>
        <translation>Наименьшая найденная сеть с промахом меньше {limit:g}: параметров — {size}, наибольший промах — {miss:.3g}.</translation>
    </message>
    <message>
        <source>No network found misses by under {limit:g}. The closest has {size} parameters and misses by {miss:.3g} at worst.</source>
        <translation>Сети с промахом меньше {limit:g} не нашлось. У ближайшей параметров — {size}, наибольший промах — {miss:.3g}.</translation>
    </message>
    <message>
        <source>Nothing found does measurably better than guessing the commonest class.</source>
        <translation>Ничто из найденного не даёт заметного выигрыша перед выбором самого частого класса.</translation>
    </message>
    <message>
        <source>rate {value}</source>
        <translation>шаг {value}</translation>
    </message>
    <message>
        <source>batch {value}</source>
        <translation>пакет {value}</translation>
    </message>
    <message>
        <source>decay {value}</source>
        <translation>затухание {value}</translation>
    </message>
    <message>
        <source>weights&apos; segment {value}</source>
        <translation>отрезок весов {value}</translation>
    </message>
    <message>
        <source>biases&apos; segment {value}</source>
        <translation>отрезок смещений {value}</translation>
    </message>
    <message>
        <source>starts {value}</source>
        <translation>стартов {value}</translation>
    </message>
    <message>
        <source>seed {value}</source>
        <translation>зерно {value}</translation>
    </message>
    <message>
        <source>synapses {value}</source>
        <translation>синапсов {value}</translation>
    </message>
    <message>
        <source>features {value}</source>
        <translation>признаки {value}</translation>
    </message>
    <message>
        <source>output {value}</source>
        <translation>выход {value}</translation>
    </message>
    <message>
        <source>first weights {value}</source>
        <translation>начальные веса {value}</translation>
    </message>
    <message>
        <source>run {number}</source>
        <translation>запуск {number}</translation>
    </message>
    <message>
        <source>The name “{name}” must end in .html, .xlsx, .onnx, .py, .c, .h or .tex, or for a picture .svg, .png or .pdf.</source>
        <translation>Имя «{name}» должно оканчиваться на .html, .xlsx, .onnx, .py, .c, .h или .tex, а для рисунка — на .svg, .png или .pdf.</translation>
    </message>
    <message>
        <source>How this network was trained</source>
        <translation>Как обучалась эта сеть</translation>
    </message>
    <message>
        <source>A new run from random weights, not the one that gave the saved weights</source>
        <translation>Новый запуск со случайных весов, не тот, что дал сохранённые веса</translation>
    </message>
    <message>
        <source>training error {error}</source>
        <translation>ошибка на обучении {error}</translation>
    </message>
    <message>
        <source>test error {error}</source>
        <translation>ошибка на тесте {error}</translation>
    </message>
    <message>
        <source>A web page holds at most {count:,} weights and biases.</source>
        <translation>Наибольшее число весов и смещений для веб-страницы: {count}.</translation>
    </message>
    <message>
        <source>the saved weights</source>
        <translation>сохранённые веса</translation>
    </message>
    <message>
        <source>The network</source>
        <translation>Сеть</translation>
    </message>
    <message>
        <source>Blue is positive and orange negative. A thicker line is a larger weight.</source>
        <translation>Синий — плюс, оранжевый — минус. Чем толще линия, тем больше вес.</translation>
    </message>
    <message>
        <source>Each neuron shows its value for all inputs; the dot marks yours.</source>
        <translation>В нейроне показано его значение при всех входах; точка отмечает ваши.</translation>
    </message>
    <message>
        <source>Each neuron shows its value for your inputs, which are first scaled to a common size.</source>
        <translation>В нейроне показано его значение при ваших входах, приведённых к общему масштабу.</translation>
    </message>
    <message>
        <source>Each neuron shows its value for your inputs.</source>
        <translation>В нейроне показано его значение при ваших входах.</translation>
    </message>
    <message>
        <source>Try it: change the inputs</source>
        <translation>Попробуйте: измените входы</translation>
    </message>
    <message>
        <source>An input is beyond its slider, so the answer is only a guess.</source>
        <translation>Вход вышел за пределы ползунка, поэтому ответ — лишь догадка.</translation>
    </message>
    <message>
        <source>no answer</source>
        <translation>нет ответа</translation>
    </message>
    <message>
        <source>The answer as one input changes</source>
        <translation>Ответ при изменении одного входа</translation>
    </message>
    <message>
        <source>The answer for every pair of inputs</source>
        <translation>Ответ для каждой пары входов</translation>
    </message>
    <message>
        <source>The network&apos;s answers against the true ones</source>
        <translation>Ответы сети и верные ответы</translation>
    </message>
    <message>
        <source>probability</source>
        <translation>вероятность</translation>
    </message>
    <message>
        <source>Counts of test rows</source>
        <translation>Число тестовых строк</translation>
    </message>
    <message>
        <source>Counts of training rows</source>
        <translation>Число обучающих строк</translation>
    </message>
    <message>
        <source>Replay the training</source>
        <translation>Показать обучение</translation>
    </message>
    <message>
        <source>Error at most {limit}</source>
        <translation>Ошибка не больше {limit}</translation>
    </message>
    <message>
        <source>Accuracy at least {limit}</source>
        <translation>Точность не ниже {limit}</translation>
    </message>
    <message>
        <source>Synapses at most {limit}</source>
        <translation>Синапсов не больше {limit}</translation>
    </message>
    <message>
        <source>Hidden neurons at most {limit}</source>
        <translation>Скрытых нейронов не больше {limit}</translation>
    </message>
    <message>
        <source>The goal is met.</source>
        <translation>Цель достигнута.</translation>
    </message>
    <message>
        <source>{demand}, but it is {found}.</source>
        <translation>{demand}, а получилось {found}.</translation>
    </message>
    <message>
        <source>An exercise needs a task: a formula, points or a table.</source>
        <translation>Заданию нужна задача: формула, точки или таблица.</translation>
    </message>
    <message>
        <source>The goal asks for an accuracy, but the task has numbers and not classes.</source>
        <translation>В цели указана точность, но ответы в задаче — числа, а не классы.</translation>
    </message>
    <message>
        <source>The network is not trained yet.</source>
        <translation>Сеть ещё не обучена.</translation>
    </message>
    <message>
        <source>The outputs stand for other answers than the exercise&apos;s: {names}.</source>
        <translation>Выходы означают не те ответы, что в задании: {names}.</translation>
    </message>
    <message>
        <source>The file names one column twice.</source>
        <translation>В файле один столбец назван дважды.</translation>
    </message>
    <message>
        <source>Input {name} holds {value}, which is not among the exercise&apos;s inputs.</source>
        <translation>На входе {name} — {value}, а такого входа в задании нет.</translation>
    </message>
    <message>
        <source>a plain column</source>
        <translation>обычный столбец</translation>
    </message>
    <message>
        <source>Some of the network&apos;s answers are not numbers: its weights are too large.</source>
        <translation>Некоторые ответы сети — не числа: её веса слишком велики.</translation>
    </message>
    <message>
        <source>The exercise measures cross-entropy, so outputs must give probabilities.</source>
        <translation>В задании измеряется перекрёстная энтропия, поэтому выходы должны давать вероятности.</translation>
    </message>
    <message>
        <source>Its weights are identical to those of {files}.</source>
        <translation>Веса в точности те же, что в {files}.</translation>
    </message>
    <message>
        <source>This file has no goal, so it is not an exercise. Give the exercise first.</source>
        <translation>В этом файле нет цели, так что это не задание. Первым укажите задание.</translation>
    </message>
    <message>
        <source>There are no files to mark in {place}.</source>
        <translation>В {place} нет файлов для проверки.</translation>
    </message>
    <message>
        <source>Give at least one bound.</source>
        <translation>Задайте хотя бы одно ограничение.</translation>
    </message>
    <message>
        <source>This table reads differently once it is inside the file. Paste it as the task.</source>
        <translation>Внутри файла эта таблица читается иначе. Вставьте её в задачу из буфера обмена.</translation>
    </message>
    <message>
        <source>An exercise&apos;s table may have at most {limit:,} cells.</source>
        <translation>В таблице задания может быть не больше {limit} ячеек.</translation>
    </message>
    <message>
        <source>it does worse than always answering with their average.</source>
        <translation>сеть отвечает хуже, чем если бы всегда называла их среднее.</translation>
    </message>
    <message>
        <source>it typically misses “{name}” by {rmse}, more than always answering their average would.</source>
        <translation>сеть обычно ошибается в «{name}» на {rmse}: больше, чем если бы всегда называла их среднее.</translation>
    </message>
    <message>
        <source>Give the class a name of 1 to {limit} characters.</source>
        <translation>Дайте классу имя длиной от 1 до {limit} символов.</translation>
    </message>
    <message>
        <source>Nothing found does measurably better than always answering the mean.</source>
        <translation>Ничто из найденного не даёт заметного выигрыша перед ответом «среднее».</translation>
    </message>
    <message>
        <source>It does without: {names}.</source>
        <translation>Обходится без столбцов: {names}.</translation>
    </message>
    <message>
        <source>Percentages count each target alike, whatever its units. Typical misses: {each}.</source>
        <translation>В процентах все цели учтены одинаково, независимо от единиц. Типичные промахи: {each}.</translation>
    </message>
    <message>
        <source>The computer was slow or busy, so the work was cut short; another run may differ.</source>
        <translation>Компьютер был медленным или занятым, поэтому работа сокращена; другой запуск может дать иной результат.</translation>
    </message>
    <message>
        <source>On the training rows it never answers: {names}.</source>
        <translation>На обучающих строках сеть ни разу не отвечает: {names}.</translation>
    </message>
    <message>
        <source>Rows left out for a cell far from all others: {count:,}.</source>
        <translation>Пропущено строк с ячейкой, далёкой от всех остальных: {count}.</translation>
    </message>
    <message>
        <source>Errors are those on the training rows, so new rows may be missed by more.</source>
        <translation>Ошибки измерены на обучающих строках, поэтому на новых промах может быть больше.</translation>
    </message>
    <message>
        <source>Expected errors come from the training rows alone; the test rows had no part in the choice.</source>
        <translation>Ожидаемые ошибки получены только по обучающим строкам; тестовые строки в выборе не участвовали.</translation>
    </message>
    <message>
        <source>It may have learnt noise, so a smaller one is marked.</source>
        <translation>Она могла выучить шум, поэтому отмечена сеть поменьше.</translation>
    </message>
    <message>
        <source>With {size} parameters, its {measure} is {change} than with no inputs at all.</source>
        <translation>Параметров — {size}; {measure} {change}, чем вовсе без входов.</translation>
    </message>
    <message>
        <source>With {size} parameters, it is not clearly better than using no inputs at all.</source>
        <translation>Параметров — {size}; явного выигрыша перед ответом вовсе без входов нет.</translation>
    </message>
    <message>
        <source>No network found does measurably better than a straight line.</source>
        <translation>Ни одна найденная сеть не даёт заметного выигрыша перед прямой.</translation>
    </message>
    <message>
        <source>No network found does measurably better than a straight line, and even its lead may be chance.</source>
        <translation>Ни одна найденная сеть не даёт заметного выигрыша перед прямой, да и её преимущество может быть случайным.</translation>
    </message>
    <message>
        <source>With {size} parameters, its {measure} is {change} than a straight line&apos;s.</source>
        <translation>Параметров — {size}; {measure} {change}, чем у прямой.</translation>
    </message>
    <message>
        <source>With {size} parameters, its {measure} seems {change} than a straight line&apos;s, but that may be chance.</source>
        <translation>Параметров — {size}; {measure} как будто {change}, чем у прямой, но это может быть случайностью.</translation>
    </message>
    <message>
        <source>With {size} parameters it is not as good as a straight line, which has {more}.</source>
        <translation>Параметров — {size}; она уступает прямой, у которой их {more}.</translation>
    </message>
    <message>
        <source>With {size} parameters it does about as well as a straight line, which has {more}.</source>
        <translation>Параметров — {size}; она примерно равна прямой, у которой их {more}.</translation>
    </message>
    <message>
        <source>That is close enough to need no more.</source>
        <translation>Такой точности достаточно.</translation>
    </message>
    <message>
        <source>No larger network found is better.</source>
        <translation>Среди найденных сетей побольше нет лучшей.</translation>
    </message>
    <message>
        <source>The most accurate found needs {size} parameters to make it {change}.</source>
        <translation>У самой точной из найденных ошибка {change}, а параметров — {size}.</translation>
    </message>
    <message>
        <source>Nothing can go without making the network worse.</source>
        <translation>Ничего нельзя убрать, не ухудшив сеть.</translation>
    </message>
    <message>
        <source>{size} of the {before} parameters are left, and its {measure} is {ratio:.3g} times as large.</source>
        <translation>Осталось параметров: {size} из {before}; {measure} больше в {ratio:.3g} раза.</translation>
    </message>
    <message>
        <source>{size} of the {before} parameters are left, and it is expected to do no worse.</source>
        <translation>Осталось параметров: {size} из {before}; ожидается, что сеть будет работать не хуже.</translation>
    </message>
    <message>
        <source>cross-entropy</source>
        <translation>перекрёстная энтропия</translation>
    </message>
    <message>
        <source>typical miss</source>
        <translation>типичный промах</translation>
    </message>
    <message>
        <source>over ten thousand times smaller</source>
        <translation>более чем в десять тысяч раз меньше</translation>
    </message>
    <message>
        <source>{times:,.0f} times smaller</source>
        <translation>в {times:.0f} раз меньше</translation>
    </message>
    <message>
        <source>{share:.0%} smaller</source>
        <translation>на {share:.0%} меньше</translation>
    </message>
    <message>
        <source>There are too many architectures to try them all: over {limit:,}, or more than can be counted in a few seconds. Let Neurodraw design the network, narrow the rules, or anneal over structures.</source>
        <translation>Архитектур слишком много, чтобы перебрать все: больше {limit} или больше, чем можно сосчитать за несколько секунд. Поручите Neurodraw спроектировать сеть, сузьте правила или примените отжиг по структурам.</translation>
    </message>
    <message>
        <source>A search has its own loss and first weights. Choose them when you train the winner.</source>
        <translation>У поиска своя функция потерь и свои начальные веса. Выбрать их можно при обучении победителя.</translation>
    </message>
    <message>
        <source>A search tries networks with linear outputs, which {method} cannot train.</source>
        <translation>Поиск перебирает сети с линейными выходами, а метод «{method}» их не обучает.</translation>
    </message>
    <message>
        <source>{name} has {saving:.0%} fewer synapses than the fully connected network, and {ratio}× its error, a gap that may be chance.</source>
        <translation>У {name} на {saving:.0%} меньше синапсов, чем у полносвязной сети, и {ratio}× её ошибки; эта разница может быть случайной.</translation>
    </message>
    <message>
        <source>Ranked on the training rows, each judged as if left out of the fit. That flatters the best of many; the test rows had no part in it.</source>
        <translation>Места определены по обучающим строкам, каждая оценена так, будто не участвовала в обучении. Лучшей из многих сетей это льстит; тестовые строки не использовались.</translation>
    </message>
    <message>
        <source>On the test rows, though, it has {ratio}× that network&apos;s error.</source>
        <translation>Однако на тестовых строках её ошибка составляет {ratio}× ошибки той сети.</translation>
    </message>
    <message>
        <source>dates or times</source>
        <translation>даты или время</translation>
    </message>
    <message>
        <source>row numbers</source>
        <translation>номера строк</translation>
    </message>
    <message>
        <source>names or remarks</source>
        <translation>названия или примечания</translation>
    </message>
    <message>
        <source>repeated identifiers; group by one to test on new ones</source>
        <translation>повторяющиеся идентификаторы; сгруппируйте по ним, чтобы проверять на новых</translation>
    </message>
    <message>
        <source>too many gaps</source>
        <translation>слишком много пропусков</translation>
    </message>
    <message>
        <source>one value only</source>
        <translation>всего одно значение</translation>
    </message>
    <message>
        <source>groups</source>
        <translation>группы</translation>
    </message>
    <message>
        <source>not chosen</source>
        <translation>не выбрано</translation>
    </message>
    <message>
        <source>A gap in “{column}” costs {count:,} of {total:,} rows: {lines}.</source>
        <translation>Из-за пропусков в «{column}» отброшено строк: {count} из {total}. Их номера: {lines}.</translation>
    </message>
    <message>
        <source>Rows skipped as totals or averages: {lines}.</source>
        <translation>Отброшены строки с итогами или средними: {lines}.</translation>
    </message>
    <message>
        <source>Rows skipped as units or more of the header: {lines}.</source>
        <translation>Отброшены строки с единицами или продолжением заголовка: {lines}.</translation>
    </message>
    <message>
        <source>Rows skipped as notes or comments: {lines}.</source>
        <translation>Отброшены строки с примечаниями: {lines}.</translation>
    </message>
    <message>
        <source>Sheet: {name}.</source>
        <translation>Лист: {name}.</translation>
    </message>
    <message>
        <source>Encoding: {name}.</source>
        <translation>Кодировка: {name}.</translation>
    </message>
    <message>
        <source>Inputs: {inputs}. Targets: {targets}.</source>
        <translation>Входы: {inputs}. Цели: {targets}.</translation>
    </message>
    <message>
        <source>Row {row}, column “{name}”: {value:.10g} is far from all the others. Is it a mistake?</source>
        <translation>Строка {row}, столбец «{name}»: {value:.10g} далеко от остальных значений. Не ошибка ли это?</translation>
    </message>
    <message>
        <source>{code} is read as a gap in {names}.</source>
        <translation>{code} считается пропуском: {names}.</translation>
    </message>
    <message>
        <source>More gaps: {names}.</source>
        <translation>Другие пропуски: {names}.</translation>
    </message>
    <message>
        <source>Columns left out: {names}.</source>
        <translation>Не взяты столбцы: {names}.</translation>
    </message>
    <message>
        <source> ({count:,} in all)</source>
        <translation> (всего {count})</translation>
    </message>
    <message>
        <source>The inputs or outputs have changed since the network was trained. Reset the weights and train it again.</source>
        <translation>Входы или выходы изменились после обучения сети. Сбросьте веса и обучите её заново.</translation>
    </message>
    <message>
        <source>There may be at most {limit} classes.</source>
        <translation>Классов может быть не больше {limit}.</translation>
    </message>
    <message>
        <source>{purpose} needs PyTorch. Get it with: {command}</source>
        <translation>{purpose}: нужен PyTorch. Установите его: {command}</translation>
    </message>
    <message>
        <source>This job on the device {device}</source>
        <translation>Эта работа на устройстве {device}</translation>
    </message>
    <message>
        <source>PyTorch finds no {device} device here. Use auto or cpu.</source>
        <translation>PyTorch не находит здесь устройства {device}. Выберите auto или cpu.</translation>
    </message>
    <message>
        <source>There is no NVIDIA card from 2018 or later here, or its driver is older than 580. Use auto or cpu.</source>
        <translation>Здесь нет видеокарты NVIDIA не старше 2018 года, или версия её драйвера ниже 580. Выберите auto или cpu.</translation>
    </message>
    <message>
        <source>The device cuda needs an NVIDIA card from 2018 or later, driver 580 or newer, and two packages, which this command installs: {command}</source>
        <translation>Устройству cuda нужны видеокарта NVIDIA не старше 2018 года, драйвер 580 или новее и два пакета, которые ставит эта команда: {command}</translation>
    </message>
    <message>
        <source>too little free memory</source>
        <translation>мало свободной памяти</translation>
    </message>
    <message>
        <source>These answers do not fit in one sheet. Save them as .csv.</source>
        <translation>Эти ответы не помещаются на один лист. Сохраните их как .csv.</translation>
    </message>
    <message>
        <source>This is another kind of file, not a network. A network is saved as a .json file.</source>
        <translation>Это файл другого вида, а не сеть. Сеть сохраняется в файле .json.</translation>
    </message>
    <message>
        <source>it is open in another program, such as Excel</source>
        <translation>он открыт в другой программе, например в Excel</translation>
    </message>
    <message>
        <source>It gains too little to be listed.</source>
        <translation>Выигрыш слишком мал, поэтому её нет в списке.</translation>
    </message>
    <message>
        <source>A scheduler needs Dask. Get it with: {command}</source>
        <translation>Для планировщика нужен Dask. Установите его: {command}</translation>
    </message>
    <message>
        <source>Test rows: {count:,} of {rows:,}, at random.</source>
        <translation>Тестовых строк: {count} из {rows}, выбраны случайно.</translation>
    </message>
    <message>
        <source>Test rows: {count:,} of {rows:,}, the last ones.</source>
        <translation>Тестовых строк: {count} из {rows}, последние.</translation>
    </message>
    <message>
        <source>Test rows: {count:,} of {rows:,}, in whole groups.</source>
        <translation>Тестовых строк: {count} из {rows}, целыми группами.</translation>
    </message>
    <message>
        <source>Test rows: {count:,} of {rows:,}, which these weights have never seen.</source>
        <translation>Тестовых строк: {count} из {rows}; эти веса их не видели.</translation>
    </message>
    <message>
        <source>No test rows: the test share is too small.</source>
        <translation>Тестовых строк нет: доля теста слишком мала.</translation>
    </message>
    <message>
        <source>No test rows: there are too few different rows or groups to spare any.</source>
        <translation>Тестовых строк нет: разных строк или групп слишком мало, чтобы их откладывать.</translation>
    </message>
    <message>
        <source>No test rows: these weights may have seen every row. Reset them to get a test error.</source>
        <translation>Тестовых строк нет: эти веса могли видеть каждую строку. Сбросьте их, чтобы получить ошибку на тесте.</translation>
    </message>
    <message>
        <source>The table lacks columns that the network was trained on: {missing}. It has: {names}. Choose the inputs and the targets, or reset the weights.</source>
        <translation>В таблице нет столбцов, на которых обучена сеть: {missing}. В ней есть: {names}. Выберите входы и цели или сбросьте веса.</translation>
    </message>
    <message>
        <source>The task no longer has {names}. Delete those inputs, or choose the columns again.</source>
        <translation>В задаче больше нет столбцов: {names}. Удалите эти входы или выберите столбцы заново.</translation>
    </message>
    <message>
        <source>The network has no input for {names}. Add one for each.</source>
        <translation>В сети не хватает входов: {names}. Добавьте по одному для каждого.</translation>
    </message>
    <message>
        <source>This imported network ends in a softmax, so it learns classes, not numbers. Give it one column of classes as the target, or reset the weights.</source>
        <translation>Эта импортированная сеть заканчивается функцией softmax, поэтому учит классы, а не числа. Выберите целью один столбец классов или сбросьте веса.</translation>
    </message>
    <message>
        <source>There is no encoding “{name}”. Try utf-8, cp1251 or cp1252.</source>
        <translation>Кодировки «{name}» нет. Попробуйте utf-8, cp1251 или cp1252.</translation>
    </message>
    <message>
        <source>ARFF is not read. Save the table as CSV.</source>
        <translation>Формат ARFF не читается. Сохраните таблицу как CSV.</translation>
    </message>
    <message>
        <source>The file&apos;s text is not in {name}. Choose its encoding.</source>
        <translation>Текст файла записан не в {name}. Выберите кодировку.</translation>
    </message>
    <message>
        <source>The split is “random” or “last”.</source>
        <translation>Разбиение бывает «random» или «last».</translation>
    </message>
    <message>
        <source>One column names the groups, but “{name}” is not one column.</source>
        <translation>Группы задаёт один столбец, а «{name}» — не один столбец.</translation>
    </message>
    <message>
        <source>In column “{name}”, {cell} may have the day or the month first. Write dates as 2024-12-31.</source>
        <translation>В столбце «{name}» дата {cell} может начинаться и с дня, и с месяца. Запишите даты как 2024-12-31.</translation>
    </message>
    <message>
        <source>“{text}” could mean two numbers. Write {fraction} or {whole}.</source>
        <translation>«{text}» можно понять двояко. Напишите {fraction} или {whole}.</translation>
    </message>
    <message>
        <source>its batches are too small for so many rows</source>
        <translation>пакеты слишком малы для такого числа строк</translation>
    </message>
    <message>
        <source>Gradient descent</source>
        <translation>Градиентный спуск</translation>
    </message>
    <message>
        <source>AdamW</source>
        <translation>AdamW</translation>
    </message>
    <message>
        <source>Perceptron rule</source>
        <translation>Правило перцептрона</translation>
    </message>
    <message>
        <source>{method} takes at most {limit:,} parameters, not {count:,}. Use adam or auto.</source>
        <translation>Для метода «{method}» параметров должно быть не больше {limit}, а их {count}. Выберите «Adam» или «Авто».</translation>
    </message>
    <message>
        <source>{method} needs the activation “{activation}” on every output.</source>
        <translation>Для метода «{method}» у каждого выхода должна быть активация «{activation}».</translation>
    </message>
    <message>
        <source>the average answer, as it found no pattern</source>
        <translation>средний ответ: закономерность не найдена</translation>
    </message>
    <message>
        <source>early stopping</source>
        <translation>ранняя остановка</translation>
    </message>
    <message>
        <source>weight decay {decay}</source>
        <translation>затухание весов {decay}</translation>
    </message>
    <message>
        <source>an exact fit</source>
        <translation>точная подгонка</translation>
    </message>
    <message>
        <source>{choice}; rows left out for a wild value: {rows}</source>
        <translation>{choice}; исключено строк с выбросом: {rows}</translation>
    </message>
    <message>
        <source>Xavier</source>
        <translation>Ксавье</translation>
    </message>
    <message>
        <source>He</source>
        <translation>Хе</translation>
    </message>
    <message>
        <source>Small</source>
        <translation>Малые</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>Нули</translation>
    </message>
    <message>
        <source>The method {method} ignores the setting “{name}”, which is only for {methods}.</source>
        <translation>Метод {method} не учитывает настройку «{name}»: она есть только у {methods}.</translation>
    </message>
    <message>
        <source>Network drawing</source>
        <translation>Рисунок сети</translation>
    </message>
    <message>
        <source>bias {value:.6g}</source>
        <translation>смещение {value:.6g}</translation>
    </message>
    <message>
        <source>weight {value:.6g}</source>
        <translation>вес {value:.6g}</translation>
    </message>
    <message>
        <source>value {value:.6g}</source>
        <translation>значение {value:.6g}</translation>
    </message>
    <message>
        <source>Split synapse</source>
        <translation>Разбить синапс</translation>
    </message>
    <message>
        <source>Add neuron</source>
        <translation>Добавить нейрон</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>Соединить</translation>
    </message>
    <message>
        <source>Select some neurons first.</source>
        <translation>Сначала выберите нейроны.</translation>
    </message>
    <message>
        <source>Add layer</source>
        <translation>Добавить слой</translation>
    </message>
    <message>
        <source>Template</source>
        <translation>Шаблон</translation>
    </message>
    <message>
        <source>Move</source>
        <translation>Переместить</translation>
    </message>
    <message>
        <source>Align</source>
        <translation>Выровнять</translation>
    </message>
    <message>
        <source>Tidy</source>
        <translation>Расставить</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>Переименовать</translation>
    </message>
    <message>
        <source>Freeze</source>
        <translation>Заморозить</translation>
    </message>
    <message>
        <source>Unfreeze</source>
        <translation>Разморозить</translation>
    </message>
    <message>
        <source>Prune</source>
        <translation>Обнулить</translation>
    </message>
    <message>
        <source>The clipboard holds no neurons.</source>
        <translation>В буфере обмена нет нейронов.</translation>
    </message>
    <message>
        <source>Add a layer</source>
        <translation>Добавить слой</translation>
    </message>
    <message>
        <source>Neurons</source>
        <translation>Нейронов</translation>
    </message>
    <message>
        <source>The layer goes between the selected neurons and all that they feed.</source>
        <translation>Слой встанет между выбранными нейронами и всеми, кому они подают сигнал.</translation>
    </message>
    <message>
        <source>The layer goes before the outputs. To put it elsewhere, first select what should feed it.</source>
        <translation>Слой встанет перед выходами. Чтобы поставить его в другое место, сначала выберите его источники.</translation>
    </message>
    <message>
        <source>Use a template</source>
        <translation>Взять шаблон</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>Слои</translation>
    </message>
    <message>
        <source>Fully connected</source>
        <translation>Полносвязная</translation>
    </message>
    <message>
        <source>{name} from the thesis</source>
        <translation>{name} из дипломной работы</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>Вид сети</translation>
    </message>
    <message>
        <source>Layer sizes</source>
        <translation>Размеры слоёв</translation>
    </message>
    <message>
        <source>Hidden neurons</source>
        <translation>Скрытых</translation>
    </message>
    <message>
        <source>Output activation</source>
        <translation>Активация выхода</translation>
    </message>
    <message>
        <source>Parameters: {count:,}. This replaces the drawing; Undo brings it back.</source>
        <translation>Параметров: {count}. Шаблон заменит рисунок; это можно отменить.</translation>
    </message>
    <message>
        <source>Now select the neurons that they should feed, and press C again.</source>
        <translation>Теперь выберите нейроны, которые получат их сигнал, и снова нажмите C.</translation>
    </message>
    <message>
        <source>Drag from one neuron to another, or onto empty space to make a new one.</source>
        <translation>Тяните от нейрона к нейрону или на пустое место — там появится новый.</translation>
    </message>
    <message>
        <source>Click to place a neuron; on a synapse, it splits it. Drag between neurons to join them.</source>
        <translation>Щелчок ставит нейрон, а на синапсе — разбивает его. Чтобы соединить нейроны, тяните от одного к другому.</translation>
    </message>
    <message>
        <source>Click to place a neuron. Drag between neurons to join them.</source>
        <translation>Щелчок ставит нейрон. Чтобы соединить нейроны, тяните от одного к другому.</translation>
    </message>
    <message>
        <source>Choose Input, Hidden or Output above and click here, or press N for a template.</source>
        <translation>Выберите вверху вход, скрытый нейрон или выход и щёлкните здесь. Клавиша N откроет шаблоны.</translation>
    </message>
    <message>
        <source>Go to the next neuron</source>
        <translation>Перейти к следующему нейрону</translation>
    </message>
    <message>
        <source>Add it to the selection</source>
        <translation>Добавить его к выбранным</translation>
    </message>
    <message>
        <source>Move the selection, or pan</source>
        <translation>Сдвинуть выбранное или холст</translation>
    </message>
    <message>
        <source>Go through a neuron&apos;s synapses</source>
        <translation>Перебрать синапсы нейрона</translation>
    </message>
    <message>
        <source>Place a neuron of the chosen kind</source>
        <translation>Поставить нейрон выбранного типа</translation>
    </message>
    <message>
        <source>Cancel, or select nothing</source>
        <translation>Отмена или снятие выбора</translation>
    </message>
    <message>
        <source>seconds of training</source>
        <translation>секунды обучения</translation>
    </message>
    <message>
        <source>MSE</source>
        <translation>MSE</translation>
    </message>
    <message>
        <source>PSNR, dB</source>
        <translation>PSNR, дБ</translation>
    </message>
    <message>
        <source>on validation images</source>
        <translation>на валидационных изображениях</translation>
    </message>
    <message>
        <source>{method}: MSE {mse:.0f}</source>
        <translation>{method}: MSE {mse:.0f}</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>Изображения</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>Все файлы</translation>
    </message>
    <message>
        <source>The filters appear here as a model learns.</source>
        <translation>Фильтры появятся здесь по ходу обучения модели.</translation>
    </message>
    <message>
        <source>What each hidden unit adds to a patch, at full contrast. Grey adds nothing.</source>
        <translation>Что добавляет к фрагменту каждый скрытый нейрон, при полном контрасте. Серый не добавляет ничего.</translation>
    </message>
    <message>
        <source>Codewords of the first stage, {shown} of {count}: what each adds to a predicted patch.</source>
        <translation>Кодовые слова первой ступени, {shown} из {count}: что каждое добавляет к предсказанному фрагменту.</translation>
    </message>
    <message>
        <source>No model yet</source>
        <translation>Модели пока нет</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>Модель</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>Файлы</translation>
    </message>
    <message>
        <source>Open on the canvas</source>
        <translation>Открыть на холсте</translation>
    </message>
    <message>
        <source>A Boltzmann machine as an encoder and a decoder</source>
        <translation>Машина Больцмана как кодер и декодер</translation>
    </message>
    <message>
        <source>Try a picture…</source>
        <translation>Испытать на картинке…</translation>
    </message>
    <message>
        <source>Compress an image…</source>
        <translation>Сжать изображение…</translation>
    </message>
    <message>
        <source>Decompress a code file…</source>
        <translation>Распаковать файл кода…</translation>
    </message>
    <message>
        <source>Save the model…</source>
        <translation>Сохранить модель…</translation>
    </message>
    <message>
        <source>Open a model…</source>
        <translation>Открыть модель…</translation>
    </message>
    <message>
        <source>Open the last race&apos;s models</source>
        <translation>Открыть модели последней гонки</translation>
    </message>
    <message>
        <source>Try a picture</source>
        <translation>Испытать на картинке</translation>
    </message>
    <message>
        <source>Open a model</source>
        <translation>Открыть модель</translation>
    </message>
    <message>
        <source>Save the model</source>
        <translation>Сохранить модель</translation>
    </message>
    <message>
        <source>Compress an image</source>
        <translation>Сжать изображение</translation>
    </message>
    <message>
        <source>Decompress a code file</source>
        <translation>Распаковать файл кода</translation>
    </message>
    <message>
        <source>Wrote {path}: {size:.1f} kB.</source>
        <translation>Записан {path}: {size:.1f} кБ.</translation>
    </message>
    <message>
        <source>Compression models</source>
        <translation>Модели сжатия</translation>
    </message>
    <message>
        <source>Code files</source>
        <translation>Файлы кода</translation>
    </message>
    <message>
        <source>Your first network</source>
        <translation>Первая сеть</translation>
    </message>
    <message>
        <source>From a spreadsheet to a model in use</source>
        <translation>От таблицы к работающей модели</translation>
    </message>
    <message>
        <source>Setting and marking homework</source>
        <translation>Как задать и проверить задание</translation>
    </message>
    <message>
        <source>Glossary</source>
        <translation>Словарь</translation>
    </message>
    <message>
        <source>The whole manual</source>
        <translation>Всё руководство</translation>
    </message>
    <message>
        <source>Neurodraw manual</source>
        <translation>Руководство по Neurodraw</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>Предыдущая страница</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>Следующая страница</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>Содержание</translation>
    </message>
    <message>
        <source>Find on this page</source>
        <translation>Найти на странице</translation>
    </message>
    <message>
        <source>“{text}” is not on this page.</source>
        <translation>На этой странице нет «{text}».</translation>
    </message>
    <message>
        <source>Save a copy</source>
        <translation>Сохранить копию</translation>
    </message>
    <message>
        <source>“{name}” found</source>
        <translation>«{name}»: узнано</translation>
    </message>
    <message>
        <source>The window cannot open.</source>
        <translation>Окно не открывается.</translation>
    </message>
    <message>
        <source>Alt+drag</source>
        <translation>Alt+перетаскивание</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>Закрепить</translation>
    </message>
    <message>
        <source>So this search may take a minute or two to begin.</source>
        <translation>Поэтому этот поиск может начаться через минуту-другую.</translation>
    </message>
    <message>
        <source>System libraries are missing. Get them with: {command}</source>
        <translation>Не хватает системных библиотек. Установите их: {command}</translation>
    </message>
    <message>
        <source>Install the system packages that hold these libraries: {names}.</source>
        <translation>Установите системные пакеты с этими библиотеками: {names}.</translation>
    </message>
    <message>
        <source>Draw</source>
        <translation>Конструктор</translation>
    </message>
    <message>
        <source>Compress is at work. Choose the language again when it has finished.</source>
        <translation>Идёт сжатие. Выберите язык ещё раз, когда оно закончится.</translation>
    </message>
    <message>
        <source>Two neurons side by side (N21)</source>
        <translation>Два нейрона рядом (N21)</translation>
    </message>
    <message>
        <source>Two neurons in a chain (N22)</source>
        <translation>Цепочка из двух нейронов (N22)</translation>
    </message>
    <message>
        <source>Two neurons, fully connected (N23)</source>
        <translation>Два нейрона со всеми связями (N23)</translation>
    </message>
    <message>
        <source>Three neurons: a fork (N31)</source>
        <translation>Три нейрона: развилка (N31)</translation>
    </message>
    <message>
        <source>Three neurons in a chain (N32)</source>
        <translation>Цепочка из трёх нейронов (N32)</translation>
    </message>
    <message>
        <source>Three neurons side by side (N33)</source>
        <translation>Три нейрона рядом (N33)</translation>
    </message>
    <message>
        <source>Three neurons: a join (N34)</source>
        <translation>Три нейрона: слияние (N34)</translation>
    </message>
    <message>
        <source>Three neurons: a chain with a skip (N35)</source>
        <translation>Три нейрона: цепочка с обходом (N35)</translation>
    </message>
    <message>
        <source>Three neurons, fully connected (N36)</source>
        <translation>Три нейрона со всеми связями (N36)</translation>
    </message>
    <message>
        <source>Hidden codes: the 8-3-8 autoencoder</source>
        <translation>Скрытые коды: автокодировщик 8-3-8</translation>
    </message>
    <message>
        <source>Several classes: three blobs</source>
        <translation>Несколько классов: три облака</translation>
    </message>
    <message>
        <source>Extra inputs: a circle with no hidden neuron</source>
        <translation>Дополнительные входы: круг без скрытых нейронов</translation>
    </message>
    <message>
        <source>Reading pictures: handwritten digits</source>
        <translation>Чтение картинок: рукописные цифры</translation>
    </message>
    <message>
        <source>Learning from a table: iris flowers</source>
        <translation>Обучение по таблице: ирисы</translation>
    </message>
    <message>
        <source>Two hidden layers: spirals</source>
        <translation>Два скрытых слоя: спирали</translation>
    </message>
    <message>
        <source>A function of two variables: a saddle of waves</source>
        <translation>Функция двух переменных: седло из волн</translation>
    </message>
    <message>
        <source>XOR with one hidden neuron</source>
        <translation>XOR с одним скрытым нейроном</translation>
    </message>
    <message>
        <source>A sharp corner from three synapses</source>
        <translation>Острый угол из трёх синапсов</translation>
    </message>
    <message>
        <source>The right inputs for a ring</source>
        <translation>Нужные входы для кольца</translation>
    </message>
    <message>
        <source>Three irises from five synapses</source>
        <translation>Три ириса из пяти синапсов</translation>
    </message>
    <message>
        <source>Two spirals on a budget</source>
        <translation>Две спирали малыми средствами</translation>
    </message>
    <message>
        <source>Backpropagation: the textbook 2-2-2 example</source>
        <translation>Обратное распространение: пример 2-2-2 из учебника</translation>
    </message>
    <message>
        <source>The learning rate: too small, right, too large</source>
        <translation>Шаг обучения: мал, в самый раз, велик</translation>
    </message>
    <message>
        <source>A local minimum, and the ridge that annealing crosses</source>
        <translation>Локальный минимум и хребет, который переходит отжиг</translation>
    </message>
    <message>
        <source>Vanishing gradients: why deep networks use ReLU</source>
        <translation>Затухающие градиенты: зачем глубоким сетям ReLU</translation>
    </message>
    <message>
        <source>Overfitting, and a penalty against it</source>
        <translation>Переобучение и штраф против него</translation>
    </message>
    <message>
        <source>Digits: weights are pictures</source>
        <translation>Цифры: веса как картинки</translation>
    </message>
    <message>
        <source>Which wiring is best? Train to the end first</source>
        <translation>Какая схема лучше? Сначала доучите сеть</translation>
    </message>
    <message>
        <source>Previous picture</source>
        <translation>Предыдущая картинка</translation>
    </message>
    <message>
        <source>Next picture</source>
        <translation>Следующая картинка</translation>
    </message>
    <message>
        <source>Show the whole picture</source>
        <translation>Показать картинку целиком</translation>
    </message>
    <message>
        <source>Original</source>
        <translation>Оригинал</translation>
    </message>
    <message>
        <source>Decoded</source>
        <translation>После сжатия</translation>
    </message>
    <message>
        <source>Difference ×{gain}</source>
        <translation>Разность ×{gain}</translation>
    </message>
    <message>
        <source>Scroll to zoom, drag to move, double-click to see all.</source>
        <translation>Колесо — масштаб, перетаскивание — сдвиг, двойной щелчок — целиком.</translation>
    </message>
    <message>
        <source>press Race to train a model</source>
        <translation>нажмите «Гонка»</translation>
    </message>
    <message>
        <source>MSE {mse:.0f} · PSNR {psnr:.1f} dB</source>
        <translation>MSE {mse:.0f} · PSNR {psnr:.1f} дБ</translation>
    </message>
    <message>
        <source>it was trained on this</source>
        <translation>модель на этом обучалась</translation>
    </message>
    <message>
        <source>none</source>
        <translation>нет</translation>
    </message>
    <message>
        <source>Stack machines: 36 puts one with 36 hidden units below the one that gives the code.</source>
        <translation>Каскад машин: 36 поставит машину с 36 скрытыми нейронами под ту, что выдаёт код.</translation>
    </message>
    <message>
        <source>Bits per patch</source>
        <translation>Бит на фрагмент</translation>
    </message>
    <message>
        <source>Seconds each</source>
        <translation>Секунд на метод</translation>
    </message>
    <message>
        <source>Patch side</source>
        <translation>Сторона, пикс.</translation>
    </message>
    <message>
        <source>Cascade</source>
        <translation>Каскад</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>Зерно</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>Устройство</translation>
    </message>
    <message>
        <source>Methods</source>
        <translation>Методы</translation>
    </message>
    <message>
        <source>More</source>
        <translation>Ещё</translation>
    </message>
    <message>
        <source>{side}×{side} pixels: {raw} → {bits} bits, or {ratio:.3g} to 1.</source>
        <translation>{side}×{side} пикс.: {raw} → {bits} бит, сжатие {ratio:.3g} : 1.</translation>
    </message>
    <message>
        <source>Download {name} first, or choose other images.</source>
        <translation>Сначала скачайте {name} или выберите другие изображения.</translation>
    </message>
    <message>
        <source>Sample photographs</source>
        <translation>Образцы фотографий</translation>
    </message>
    <message>
        <source>A folder…</source>
        <translation>Папка…</translation>
    </message>
    <message>
        <source>A file…</source>
        <translation>Файл…</translation>
    </message>
    <message>
        <source>A folder of images</source>
        <translation>Папка с изображениями</translation>
    </message>
    <message>
        <source>Images and data sets</source>
        <translation>Изображения и наборы данных</translation>
    </message>
    <message>
        <source>An image or a data set</source>
        <translation>Изображение или набор данных</translation>
    </message>
    <message>
        <source>{done} of {total} MB</source>
        <translation>{done} из {total} МБ</translation>
    </message>
    <message>
        <source>Checking and unpacking…</source>
        <translation>Проверка и распаковка…</translation>
    </message>
    <message>
        <source>Some are held back, and all figures come from those.</source>
        <translation>Часть отложена для теста; все оценки получены на ней.</translation>
    </message>
    <message>
        <source>Download ({size} MB)</source>
        <translation>Скачать ({size} МБ)</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Отмена</translation>
    </message>
    <message>
        <source>One of the paper&apos;s two sets. It is not on this computer yet.</source>
        <translation>Один из двух наборов из статьи. На этом компьютере его пока нет.</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>Результаты</translation>
    </message>
    <message>
        <source>Share of the time</source>
        <translation>Доля времени</translation>
    </message>
    <message>
        <source>PSNR-HVS, dB</source>
        <translation>PSNR-HVS, дБ</translation>
    </message>
    <message>
        <source>SSIM</source>
        <translation>SSIM</translation>
    </message>
    <message>
        <source>From V. V. Matskevich&apos;s paper, at shares of its own training time on a GPU.</source>
        <translation>Из статьи В. В. Мацкевича, при тех же долях её времени обучения на GPU.</translation>
    </message>
    <message>
        <source>in the paper</source>
        <translation>в статье</translation>
    </message>
    <message>
        <source>Mean colour</source>
        <translation>Средний цвет</translation>
    </message>
    <message>
        <source>Each patch as one colour: 24 bits.</source>
        <translation>Каждый фрагмент одним цветом: 24 бита.</translation>
    </message>
    <message>
        <source>The best JPEG that is no larger than the codes. Small images share one header.</source>
        <translation>Лучший JPEG, который не больше кодов. У малых изображений заголовок общий.</translation>
    </message>
    <message>
        <source>JPEG, same size</source>
        <translation>JPEG того же размера</translation>
    </message>
    <message>
        <source>cannot be this small</source>
        <translation>так сильно не сжимает</translation>
    </message>
    <message>
        <source>The methods train in turns, each for the same time.</source>
        <translation>Методы обучаются по очереди, каждый одинаковое время.</translation>
    </message>
    <message>
        <source>Reading the images…</source>
        <translation>Чтение изображений…</translation>
    </message>
    <message>
        <source>Training on {device}: {left:.0f} s to go.</source>
        <translation>Обучение на {device}: осталось {left:.0f} с.</translation>
    </message>
    <message>
        <source>Winner of the race: {method}, with MSE {mse:.0f} on the test images.</source>
        <translation>Победитель гонки — {method}: MSE {mse:.0f} на тестовых изображениях.</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Стоп</translation>
    </message>
    <message>
        <source>Race</source>
        <translation>Гонка</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>Таблица</translation>
    </message>
    <message>
        <source>Filters</source>
        <translation>Фильтры</translation>
    </message>
    <message>
        <source>Selection</source>
        <translation>Выбранное</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>Задача</translation>
    </message>
    <message>
        <source>Drawing as SVG…</source>
        <translation>Рисунок в SVG…</translation>
    </message>
    <message>
        <source>Drawing as PNG…</source>
        <translation>Рисунок в PNG…</translation>
    </message>
    <message>
        <source>Drawing as PDF…</source>
        <translation>Рисунок в PDF…</translation>
    </message>
    <message>
        <source>Formula as LaTeX…</source>
        <translation>Формула в LaTeX…</translation>
    </message>
    <message>
        <source>ONNX model…</source>
        <translation>Модель ONNX…</translation>
    </message>
    <message>
        <source>Python file…</source>
        <translation>Файл на Python…</translation>
    </message>
    <message>
        <source>C file…</source>
        <translation>Файл на C…</translation>
    </message>
    <message>
        <source>ONNX models (*.onnx);;All files (*)</source>
        <translation>Модели ONNX (*.onnx);;Все файлы (*)</translation>
    </message>
    <message>
        <source>Import ONNX</source>
        <translation>Импорт ONNX</translation>
    </message>
    <message>
        <source>Reading the model…</source>
        <translation>Чтение модели…</translation>
    </message>
    <message>
        <source>Predictions for a table…</source>
        <translation>Прогнозы для таблицы…</translation>
    </message>
    <message>
        <source>Writing the file…</source>
        <translation>Запись файла…</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>Экспорт</translation>
    </message>
    <message>
        <source>{name} on disk may hold changes made elsewhere. Save over it?</source>
        <translation>Файл {name} на диске мог быть изменён в другом месте. Перезаписать его?</translation>
    </message>
    <message>
        <source>Save the network</source>
        <translation>Сохранить сеть</translation>
    </message>
    <message>
        <source>Save the changes to “{name}”?</source>
        <translation>Сохранить изменения в «{name}»?</translation>
    </message>
    <message>
        <source>There is not enough memory for this. Try a smaller network or fewer samples.</source>
        <translation>Не хватает памяти. Возьмите сеть поменьше или меньше примеров.</translation>
    </message>
    <message>
        <source>Something went wrong inside Neurodraw, but your network is safe. {kind}: {error}</source>
        <translation>В Neurodraw произошёл сбой, но ваша сеть цела. {kind}: {error}</translation>
    </message>
    <message>
        <source>There is no display for a window. The commands need none: see neurodraw --help.</source>
        <translation>Нет дисплея для окна. Командам он не нужен: см. neurodraw --help.</translation>
    </message>
    <message>
        <source>The window cannot open: {cause}.</source>
        <translation>Не удалось открыть окно: {cause}.</translation>
    </message>
    <message>
        <source>Check DISPLAY, or use the commands: see neurodraw --help.</source>
        <translation>Проверьте DISPLAY или пользуйтесь командами: см. neurodraw --help.</translation>
    </message>
    <message>
        <source>Dark theme</source>
        <translation>Тёмная тема</translation>
    </message>
    <message>
        <source>Presentation mode</source>
        <translation>Режим презентации</translation>
    </message>
    <message>
        <source>Task and selection panel</source>
        <translation>Панель задачи и выбранного</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Файл</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>&amp;Правка</translation>
    </message>
    <message>
        <source>&amp;Network</source>
        <translation>&amp;Сеть</translation>
    </message>
    <message>
        <source>&amp;Train</source>
        <translation>&amp;Обучение</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Вид</translation>
    </message>
    <message>
        <source>E&amp;xamples</source>
        <translation>П&amp;римеры</translation>
    </message>
    <message>
        <source>&amp;Lessons</source>
        <translation>&amp;Уроки</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>Спр&amp;авка</translation>
    </message>
    <message>
        <source>Keys and gestures</source>
        <translation>Клавиши и жесты</translation>
    </message>
    <message>
        <source>About Neurodraw</source>
        <translation>О программе Neurodraw</translation>
    </message>
    <message>
        <source>New</source>
        <translation>Создать</translation>
    </message>
    <message>
        <source>New window</source>
        <translation>Новое окно</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>Открыть…</translation>
    </message>
    <message>
        <source>Open recent</source>
        <translation>Недавние файлы</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>Сохранить</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>Сохранить как…</translation>
    </message>
    <message>
        <source>Import ONNX…</source>
        <translation>Импорт ONNX…</translation>
    </message>
    <message>
        <source>Close window</source>
        <translation>Закрыть окно</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>Выйти</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>Пока нет</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>Язык</translation>
    </message>
    <message>
        <source>Neurodraw {version}

Draw a neural network, check it, train it, and search for a better one.</source>
        <translation>Neurodraw {version}

Нарисуйте нейронную сеть, проверьте её, обучите и найдите сеть получше.</translation>
    </message>
    <message>
        <source>Type a number, such as -0.5 or 2e-3, no larger than 1e30.</source>
        <translation>Введите число, например -0.5 или 2e-3, не больше 1e30.</translation>
    </message>
    <message>
        <source>various</source>
        <translation>разные</translation>
    </message>
    <message>
        <source>A formula of the task&apos;s features, such as x^2, sin(x) or x*y</source>
        <translation>Формула от признаков задачи, например x^2, sin(x) или x*y</translation>
    </message>
    <message>
        <source>Frozen</source>
        <translation>Заморозить</translation>
    </message>
    <message>
        <source>Training leaves a frozen weight or bias alone</source>
        <translation>Замороженный вес или смещение при обучении не меняется</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Имя</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>Тип</translation>
    </message>
    <message>
        <source>Formula</source>
        <translation>Формула</translation>
    </message>
    <message>
        <source>Bias</source>
        <translation>Смещение</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>Вес</translation>
    </message>
    <message>
        <source>Click a neuron or synapse to edit it. To join two neurons, drag the dot on the right of one.</source>
        <translation>Щёлкните нейрон или синапс, чтобы изменить его. Чтобы соединить нейроны, тяните за точку справа.</translation>
    </message>
    <message>
        <source>neurons: {neurons:,} · synapses: {synapses:,}</source>
        <translation>нейронов: {neurons} · синапсов: {synapses}</translation>
    </message>
    <message>
        <source>Neurons in its subnetwork Nᵥ: {count:,}</source>
        <translation>Нейронов в его подсети Nᵥ: {count}</translation>
    </message>
    <message>
        <source>A step has no gradient, so backpropagation cannot train it. Annealing can.</source>
        <translation>У ступеньки нет градиента, поэтому обратное распространение её не обучит. Отжиг обучит.</translation>
    </message>
    <message>
        <source>random</source>
        <translation>случайно</translation>
    </message>
    <message>
        <source>Paint your own</source>
        <translation>Нарисовать свои</translation>
    </message>
    <message>
        <source>Noise</source>
        <translation>Шум</translation>
    </message>
    <message>
        <source>Points</source>
        <translation>Точки</translation>
    </message>
    <message>
        <source>Class {number}</source>
        <translation>Класс {number}</translation>
    </message>
    <message>
        <source>Erase all points</source>
        <translation>Стереть все точки</translation>
    </message>
    <message>
        <source>Paint on the map. The right button erases.</source>
        <translation>Рисуйте на карте. Правая кнопка стирает.</translation>
    </message>
    <message>
        <source>Problems</source>
        <translation>Проблемы</translation>
    </message>
    <message>
        <source>Computable</source>
        <translation>Вычислима</translation>
    </message>
    <message>
        <source>layers: {layers:,} · parameters: {parameters:,}</source>
        <translation>слоёв: {layers} · параметров: {parameters}</translation>
    </message>
    <message>
        <source>Not computable</source>
        <translation>Невычислима</translation>
    </message>
    <message>
        <source>problems: {count:,}</source>
        <translation>проблем: {count}</translation>
    </message>
    <message>
        <source>Nothing is drawn yet</source>
        <translation>Пока ничего не нарисовано</translation>
    </message>
    <message>
        <source>Fit the network to the task</source>
        <translation>Подогнать сеть под задачу</translation>
    </message>
    <message>
        <source>Use this formula</source>
        <translation>Взять эту формулу</translation>
    </message>
    <message>
        <source>Change the task</source>
        <translation>Изменить задачу</translation>
    </message>
    <message>
        <source>The drawing does not fit this task. Inputs needed: {inputs}. Outputs needed: {outputs}.</source>
        <translation>Сеть не подходит к задаче. Нужны входы: {inputs}. Нужны выходы: {outputs}.</translation>
    </message>
    <message>
        <source>One number for all variables, or one for each with semicolons between them.</source>
        <translation>Одно число для всех переменных или по одному на каждую через точку с запятой.</translation>
    </message>
    <message>
        <source>Such as x^3 - x or sin(x)*y. For several outputs, put semicolons between.</source>
        <translation>Например, x^3 - x или sin(x)*y. Формулы для нескольких выходов разделяйте точкой с запятой.</translation>
    </message>
    <message>
        <source>auto</source>
        <translation>авто</translation>
    </message>
    <message>
        <source>The standard deviation of noise on the targets.</source>
        <translation>Стандартное отклонение шума в целевых значениях.</translation>
    </message>
    <message>
        <source>From</source>
        <translation>От</translation>
    </message>
    <message>
        <source>to</source>
        <translation>до</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>Точек</translation>
    </message>
    <message>
        <source>noise</source>
        <translation>шум</translation>
    </message>
    <message>
        <source>Give as many numbers in “From” as in “to”.</source>
        <translation>В полях «От» и «до» должно быть поровну чисел.</translation>
    </message>
    <message>
        <source>Noise must be 0 or more.</source>
        <translation>Шум должен быть не меньше 0.</translation>
    </message>
    <message>
        <source>A spreadsheet or a text table. You can also drop one on the window.</source>
        <translation>Электронная или текстовая таблица. Её можно и перетащить в окно.</translation>
    </message>
    <message>
        <source>A table inside this file</source>
        <translation>Таблица внутри этого файла</translation>
    </message>
    <message>
        <source>Rows: {rows:,}
From: {inputs}
Predict: {outputs}</source>
        <translation>Строк: {rows}
Входы: {inputs}
Цель: {outputs}</translation>
    </message>
    <message>
        <source>A picture&apos;s name must end in .svg, .png or .pdf.</source>
        <translation>Имя рисунка должно оканчиваться на .svg, .png или .pdf.</translation>
    </message>
    <message>
        <source>There is nothing drawn yet.</source>
        <translation>Пока ничего не нарисовано.</translation>
    </message>
    <message>
        <source>predicted (test points: {count})</source>
        <translation>прогноз (тестовых точек: {count})</translation>
    </message>
    <message>
        <source>predicted (training points: {count})</source>
        <translation>прогноз (обучающих точек: {count})</translation>
    </message>
    <message>
        <source>actual</source>
        <translation>истина</translation>
    </message>
    <message>
        <source>epochs</source>
        <translation>эпохи</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>секунды</translation>
    </message>
    <message>
        <source>evaluations</source>
        <translation>вычисления</translation>
    </message>
    <message>
        <source>error</source>
        <translation>ошибка</translation>
    </message>
    <message>
        <source>current</source>
        <translation>текущая</translation>
    </message>
    <message>
        <source>best</source>
        <translation>лучшая</translation>
    </message>
    <message>
        <source>train</source>
        <translation>обучение</translation>
    </message>
    <message>
        <source>test</source>
        <translation>тест</translation>
    </message>
    <message>
        <source>earlier</source>
        <translation>прежние</translation>
    </message>
    <message>
        <source>Error history as CSV…</source>
        <translation>История ошибки в CSV…</translation>
    </message>
    <message>
        <source>Error plot…</source>
        <translation>График ошибки…</translation>
    </message>
    <message>
        <source>Fit plot or map…</source>
        <translation>График сети или карта…</translation>
    </message>
    <message>
        <source>network</source>
        <translation>сеть</translation>
    </message>
    <message>
        <source>target</source>
        <translation>цель</translation>
    </message>
    <message>
        <source>predicted</source>
        <translation>прогноз</translation>
    </message>
    <message>
        <source>Paint points</source>
        <translation>Нарисовать точки</translation>
    </message>
    <message>
        <source>Map</source>
        <translation>Карта</translation>
    </message>
    <message>
        <source>Reading the data…</source>
        <translation>Чтение данных…</translation>
    </message>
    <message>
        <source>The data and the fit appear here.</source>
        <translation>Здесь появятся данные и ответы сети.</translation>
    </message>
    <message>
        <source>test accuracy {share:.1%}</source>
        <translation>на тесте {share:.1%}</translation>
    </message>
    <message>
        <source>accuracy {share:.1%}</source>
        <translation>верно {share:.1%}</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>Ошибка</translation>
    </message>
    <message>
        <source>train {error}</source>
        <translation>обуч. {error}</translation>
    </message>
    <message>
        <source>test {error}</source>
        <translation>тест {error}</translation>
    </message>
    <message>
        <source>Press Space to train</source>
        <translation>Пробел запускает обучение</translation>
    </message>
    <message>
        <source>temperature {temperature}  ·  moves taken {taken:.0%}
current {current}  ·  best {best}</source>
        <translation>температура {temperature}  ·  принято ходов {taken:.0%}
текущая {current}  ·  лучшая {best}</translation>
    </message>
    <message>
        <source>Fit</source>
        <translation>График</translation>
    </message>
    <message>
        <source>Predicted</source>
        <translation>Прогноз</translation>
    </message>
    <message>
        <source>Confusion</source>
        <translation>Матрица</translation>
    </message>
    <message>
        <source>A plot is saved as .svg, .png or .pdf.</source>
        <translation>График сохраняется в .svg, .png или .pdf.</translation>
    </message>
    <message>
        <source>A plot needs a network that has been trained on a task.</source>
        <translation>Для графика нужна сеть, обученная на задаче.</translation>
    </message>
    <message>
        <source>Unsaved work would not survive a crash, so save often. {reason}</source>
        <translation>При сбое несохранённая работа пропадёт, поэтому сохраняйтесь чаще. {reason}</translation>
    </message>
    <message>
        <source>Score on</source>
        <translation>На чём сравнивать</translation>
    </message>
    <message>
        <source>Architectures</source>
        <translation>Архитектуры</translation>
    </message>
    <message>
        <source>Activations</source>
        <translation>Активации</translation>
    </message>
    <message>
        <source>Limits</source>
        <translation>Ограничения</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>Обучение</translation>
    </message>
    <message>
        <source>The current task</source>
        <translation>Текущая задача</translation>
    </message>
    <message>
        <source>Polynomials</source>
        <translation>Многочлены</translation>
    </message>
    <message>
        <source>A family of formulas</source>
        <translation>Семейство формул</translation>
    </message>
    <message>
        <source>The thesis&apos;s procedure</source>
        <translation>Методика диплома</translation>
    </message>
    <message>
        <source>Degree</source>
        <translation>Степень</translation>
    </message>
    <message>
        <source>Coefficients</source>
        <translation>Коэффициенты</translation>
    </message>
    <message>
        <source>Ranges</source>
        <translation>Диапазоны</translation>
    </message>
    <message>
        <source>Domain</source>
        <translation>Область</translation>
    </message>
    <message>
        <source>Rule</source>
        <translation>Правило</translation>
    </message>
    <message>
        <source>Anneal over structures</source>
        <translation>Отжиг структур</translation>
    </message>
    <message>
        <source>Try as many as time allows, where there are too many to try all.</source>
        <translation>Испробовать сколько позволит время, если все не перебрать.</translation>
    </message>
    <message>
        <source>Seconds</source>
        <translation>Секунд</translation>
    </message>
    <message>
        <source>Start from the drawing</source>
        <translation>Начать с рисунка</translation>
    </message>
    <message>
        <source>Synapses</source>
        <translation>Синапсов</translation>
    </message>
    <message>
        <source>any</source>
        <translation>без предела</translation>
    </message>
    <message>
        <source>Hidden layers</source>
        <translation>Скрытых слоёв</translation>
    </message>
    <message>
        <source>Fan-in</source>
        <translation>Входящих связей</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>Метод</translation>
    </message>
    <message>
        <source>Effort</source>
        <translation>Режим</translation>
    </message>
    <message>
        <source>Quick</source>
        <translation>Быстрый</translation>
    </message>
    <message>
        <source>Usual</source>
        <translation>Обычный</translation>
    </message>
    <message>
        <source>Thorough</source>
        <translation>Тщательный</translation>
    </message>
    <message>
        <source>Cluster</source>
        <translation>Кластер</translation>
    </message>
    <message>
        <source>Dask address</source>
        <translation>Адрес Dask</translation>
    </message>
    <message>
        <source>One random polynomial, one run of per-sample SGD, a shared validation sample.</source>
        <translation>Один случайный многочлен, один запуск SGD по одному примеру, общая валидационная выборка.</translation>
    </message>
    <message>
        <source>Each architecture is judged by the function that it fits worst.</source>
        <translation>Архитектура оценивается по функции, которую она приближает хуже всего.</translation>
    </message>
    <message>
        <source>There is none yet.</source>
        <translation>Задачи пока нет.</translation>
    </message>
    <message>
        <source>A pasted table</source>
        <translation>Вставленная таблица</translation>
    </message>
    <message>
        <source>Painted points</source>
        <translation>Нарисованные точки</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>Тест</translation>
    </message>
    <message>
        <source>Worst</source>
        <translation>Худшая</translation>
    </message>
    <message>
        <source>Median</source>
        <translation>Медиана</translation>
    </message>
    <message>
        <source>Validation</source>
        <translation>Валидация</translation>
    </message>
    <message>
        <source>Rank</source>
        <translation>№</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>Сеть</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>Параметры</translation>
    </message>
    <message>
        <source>A tie: these errors cannot be told apart.</source>
        <translation>Ничья: эти ошибки неразличимы.</translation>
    </message>
    <message>
        <source>It has not had the full effort, so this figure is rough.</source>
        <translation>Сеть обучалась не в полную силу, поэтому оценка грубая.</translation>
    </message>
    <message>
        <source>Double-click to open it, trained, in the editor.</source>
        <translation>Двойной щелчок откроет обученную сеть в редакторе.</translation>
    </message>
    <message>
        <source>Leaderboard</source>
        <translation>Рейтинг</translation>
    </message>
    <message>
        <source>Not exhaustive · about {time}</source>
        <translation>Неполный перебор · около {time}</translation>
    </message>
    <message>
        <source>Architectures: {count:,} · on the cluster</source>
        <translation>Архитектур: {count} · на кластере</translation>
    </message>
    <message>
        <source>Architectures: {count:,} · about {time} on {device}</source>
        <translation>Архитектур: {count} · около {time} на {device}</translation>
    </message>
    <message>
        <source>A double click opens a network in the editor.</source>
        <translation>Двойной щелчок открывает сеть в редакторе.</translation>
    </message>
    <message>
        <source>Search trains every network that fits your rules, each from many starts, and ranks them.
Choose what to score on and how many hidden neurons to allow, then press Search.</source>
        <translation>Поиск обучает все сети, подходящие под ваши правила, каждую со многих стартов, и составляет рейтинг.
Выберите, на чём сравнивать и сколько скрытых нейронов разрешить, и нажмите «Поиск».</translation>
    </message>
    <message>
        <source>Which architecture is best?</source>
        <translation>Какая архитектура лучше?</translation>
    </message>
    <message>
        <source>error {error} · synapses {synapses}</source>
        <translation>ошибка {error}
синапсов {synapses}</translation>
    </message>
    <message>
        <source>parameters</source>
        <translation>параметры</translation>
    </message>
    <message>
        <source>Pareto front</source>
        <translation>фронт Парето</translation>
    </message>
    <message>
        <source>fully connected</source>
        <translation>полносвязная</translation>
    </message>
    <message>
        <source>The fit of {name}</source>
        <translation>Приближение сетью {name}</translation>
    </message>
    <message>
        <source>The worst function for {name}</source>
        <translation>Худшая функция для {name}</translation>
    </message>
    <message>
        <source>function</source>
        <translation>функция</translation>
    </message>
    <message>
        <source>Accuracy {share:.1%}</source>
        <translation>Верно {share:.1%}</translation>
    </message>
    <message>
        <source>% of rows</source>
        <translation>% строк</translation>
    </message>
    <message>
        <source>lead of true class</source>
        <translation>отрыв верного класса</translation>
    </message>
    <message>
        <source>Getting ready…</source>
        <translation>Подготовка…</translation>
    </message>
    <message>
        <source>Saved to {path}.</source>
        <translation>Сохранено в {path}.</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>Экспорт…</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Поиск</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Дальше</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>Пауза</translation>
    </message>
    <message>
        <source>Counting…</source>
        <translation>Подсчёт…</translation>
    </message>
    <message>
        <source>Too many to try them all</source>
        <translation>Слишком много для перебора</translation>
    </message>
    <message>
        <source>Stopped. The same search will go on from here.</source>
        <translation>Остановлено. Тот же поиск продолжится с этого места.</translation>
    </message>
    <message>
        <source>Table (*.csv)</source>
        <translation>Таблица (*.csv)</translation>
    </message>
    <message>
        <source>With the trained networks (*.json)</source>
        <translation>С обученными сетями (*.json)</translation>
    </message>
    <message>
        <source>Export the results</source>
        <translation>Экспорт результатов</translation>
    </message>
    <message>
        <source>Join neurons</source>
        <translation>Соединить нейроны</translation>
    </message>
    <message>
        <source>drag the dot</source>
        <translation>тянуть за точку</translation>
    </message>
    <message>
        <source>Grow a neuron</source>
        <translation>Вырастить нейрон</translation>
    </message>
    <message>
        <source>drag the dot to empty space</source>
        <translation>тянуть точку на пустое место</translation>
    </message>
    <message>
        <source>Split a synapse</source>
        <translation>Разбить синапс</translation>
    </message>
    <message>
        <source>drop a neuron on it</source>
        <translation>бросить на него нейрон</translation>
    </message>
    <message>
        <source>double click</source>
        <translation>двойной щелчок</translation>
    </message>
    <message>
        <source>Select several</source>
        <translation>Выбрать несколько</translation>
    </message>
    <message>
        <source>drag a box, or Shift+click</source>
        <translation>рамка или Shift+щелчок</translation>
    </message>
    <message>
        <source>Pan</source>
        <translation>Сдвинуть холст</translation>
    </message>
    <message>
        <source>right drag, or two fingers</source>
        <translation>правая кнопка или два пальца</translation>
    </message>
    <message>
        <source>Zoom</source>
        <translation>Масштаб</translation>
    </message>
    <message>
        <source>wheel, or pinch</source>
        <translation>колесо или щипок</translation>
    </message>
    <message>
        <source>Move without snapping</source>
        <translation>Двигать без привязки</translation>
    </message>
    <message>
        <source>Pointer</source>
        <translation>Мышь</translation>
    </message>
    <message>
        <source>Canvas</source>
        <translation>Холст</translation>
    </message>
    <message>
        <source>Choose the columns</source>
        <translation>Выбор столбцов</translation>
    </message>
    <message>
        <source>Use this table</source>
        <translation>Взять эту таблицу</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>Лист</translation>
    </message>
    <message>
        <source>Header: automatic</source>
        <translation>Заголовок: авто</translation>
    </message>
    <message>
        <source>With a header</source>
        <translation>С заголовком</translation>
    </message>
    <message>
        <source>No header</source>
        <translation>Без заголовка</translation>
    </message>
    <message>
        <source>Decimals: automatic</source>
        <translation>Дроби: авто</translation>
    </message>
    <message>
        <source>Decimal point</source>
        <translation>Дроби с точкой</translation>
    </message>
    <message>
        <source>Decimal comma</source>
        <translation>Дроби с запятой</translation>
    </message>
    <message>
        <source>The target&apos;s numbers are classes</source>
        <translation>Числа в цели — это классы</translation>
    </message>
    <message>
        <source>All inputs</source>
        <translation>Все во входы</translation>
    </message>
    <message>
        <source>None</source>
        <translation>Снять все</translation>
    </message>
    <message>
        <source>Pasted table</source>
        <translation>Вставленная таблица</translation>
    </message>
    <message>
        <source>Reading the table…</source>
        <translation>Чтение таблицы…</translation>
    </message>
    <message>
        <source>The clipboard holds no text. Copy some cells in a spreadsheet, and paste again.</source>
        <translation>В буфере обмена нет текста. Скопируйте ячейки в электронной таблице и вставьте снова.</translation>
    </message>
    <message>
        <source>This is too much to paste. Save it as a file, and open that.</source>
        <translation>Для вставки это слишком много. Сохраните таблицу в файл и откройте его.</translation>
    </message>
    <message>
        <source>Tables ({patterns});;All files (*)</source>
        <translation>Таблицы ({patterns});;Все файлы (*)</translation>
    </message>
    <message>
        <source>Open a table</source>
        <translation>Открыть таблицу</translation>
    </message>
    <message>
        <source>text, values: {count:,}</source>
        <translation>текст, значений: {count}</translation>
    </message>
    <message>
        <source>number, faults: {count:,}</source>
        <translation>число, ошибок: {count}</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>пусто</translation>
    </message>
    <message>
        <source>number</source>
        <translation>число</translation>
    </message>
    <message>
        <source>Rows used: {used:,} of {total:,}.</source>
        <translation>Взято строк: {used} из {total}.</translation>
    </message>
    <message>
        <source>Tick at least one input and one target.</source>
        <translation>Отметьте хотя бы один вход и одну цель.</translation>
    </message>
    <message>
        <source>Input neurons needed: {inputs}. Output neurons: {outputs}.</source>
        <translation>Нужно входных нейронов: {inputs}, выходных: {outputs}.</translation>
    </message>
    <message>
        <source>Input neurons needed: {inputs}. Output neurons: {outputs}, for the classes {classes}</source>
        <translation>Нужно входных нейронов: {inputs}, выходных: {outputs}, для классов {classes}</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>Цель</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>Столбец</translation>
    </message>
    <message>
        <source>Networks and tables ({patterns});;All files (*)</source>
        <translation>Сети и таблицы ({patterns});;Все файлы (*)</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Открыть</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>Тип</translation>
    </message>
    <message>
        <source>Gaps</source>
        <translation>Пропуски</translation>
    </message>
    <message>
        <source>The output whose derivative is shown</source>
        <translation>Выход, производная которого показана</translation>
    </message>
    <message>
        <source>Numbers</source>
        <translation>Числа</translation>
    </message>
    <message>
        <source>Copy as LaTeX</source>
        <translation>Копировать LaTeX</translation>
    </message>
    <message>
        <source>Only a computable network has a formula.</source>
        <translation>Формула есть только у вычислимой сети.</translation>
    </message>
    <message>
        <source>This formula is too long to show here.</source>
        <translation>Формула слишком длинна, чтобы показать её здесь.</translation>
    </message>
    <message>
        <source>Inputs and outputs are the table&apos;s columns after scaling.</source>
        <translation>Входы и выходы — это столбцы таблицы после масштабирования.</translation>
    </message>
    <message>
        <source>Select a synapse or a neuron to see the derivative by its weight or bias.</source>
        <translation>Выберите синапс или нейрон, чтобы увидеть производную по его весу или смещению.</translation>
    </message>
    <message>
        <source>The inputs take the sample</source>
        <translation>Пример подаётся на входы</translation>
    </message>
    <message>
        <source>Forward pass, layer {layer}</source>
        <translation>Прямой проход, слой {layer}</translation>
    </message>
    <message>
        <source>The error</source>
        <translation>Ошибка</translation>
    </message>
    <message>
        <source>Backward pass, layer {layer}</source>
        <translation>Обратный проход, слой {layer}</translation>
    </message>
    <message>
        <source>The update</source>
        <translation>Обновление</translation>
    </message>
    <message>
        <source>{answer}, wanted {target}</source>
        <translation>{answer}, нужно {target}</translation>
    </message>
    <message>
        <source>The target: {targets}</source>
        <translation>Цель: {targets}</translation>
    </message>
    <message>
        <source>On this sample, the step takes the error from {before} to {after}.</source>
        <translation>На этом примере шаг меняет ошибку с {before} на {after}.</translation>
    </message>
    <message>
        <source>{parameter} is frozen and stays as it is.</source>
        <translation>Параметр {parameter} заморожен и не меняется.</translation>
    </message>
    <message>
        <source>No notes yet. Press Edit to write a lesson into this file.</source>
        <translation>Заметок пока нет. Нажмите «Править», чтобы записать в этот файл урок.</translation>
    </message>
    <message>
        <source>Markdown works here: # a heading, **bold**, 1. a list.</source>
        <translation>Здесь работает Markdown: # заголовок, **жирный**, 1. список.</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>Править</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Готово</translation>
    </message>
    <message>
        <source>Write notes</source>
        <translation>Изменить заметки</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>Заметки</translation>
    </message>
    <message>
        <source>Step through</source>
        <translation>По шагам</translation>
    </message>
    <message>
        <source>Fold this panel away, or open it</source>
        <translation>Свернуть или развернуть панель</translation>
    </message>
    <message>
        <source>Step through: back</source>
        <translation>По шагам: назад</translation>
    </message>
    <message>
        <source>Step through: next</source>
        <translation>По шагам: вперёд</translation>
    </message>
    <message>
        <source>Sample</source>
        <translation>Пример</translation>
    </message>
    <message>
        <source>Rate α</source>
        <translation>Шаг α</translation>
    </message>
    <message>
        <source>Back (F7)</source>
        <translation>Назад (F7)</translation>
    </message>
    <message>
        <source>Next (F8)</source>
        <translation>Вперёд (F8)</translation>
    </message>
    <message>
        <source>Apply the update</source>
        <translation>Применить</translation>
    </message>
    <message>
        <source>One step of backpropagation</source>
        <translation>Шаг обратного распространения</translation>
    </message>
    <message>
        <source>The rate must be above 0.</source>
        <translation>Шаг должен быть больше 0.</translation>
    </message>
    <message>
        <source>Pause training to step through a sample.</source>
        <translation>Чтобы разобрать пример по шагам, поставьте обучение на паузу.</translation>
    </message>
    <message>
        <source>Step-through is for networks of up to {limit:,} parameters.</source>
        <translation>Разбор по шагам доступен, если параметров не больше {limit}.</translation>
    </message>
    <message>
        <source>One epoch</source>
        <translation>Одна эпоха</translation>
    </message>
    <message>
        <source>Reset the weights</source>
        <translation>Сбросить веса</translation>
    </message>
    <message>
        <source>Training settings…</source>
        <translation>Настройки обучения…</translation>
    </message>
    <message>
        <source>Race…</source>
        <translation>Гонка…</translation>
    </message>
    <message>
        <source>The training method</source>
        <translation>Метод обучения</translation>
    </message>
    <message>
        <source>How fast a run is shown. The result is the same.</source>
        <translation>Скорость показа. На результат она не влияет.</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>Ждёт</translation>
    </message>
    <message>
        <source>Train or pause (Space)</source>
        <translation>Обучение или пауза (пробел)</translation>
    </message>
    <message>
        <source>“{text}” is not a number.</source>
        <translation>«{text}» — не число.</translation>
    </message>
    <message>
        <source>“{text}” is not a whole number.</source>
        <translation>«{text}» — не целое число.</translation>
    </message>
    <message>
        <source>Animated</source>
        <translation>Плавно</translation>
    </message>
    <message>
        <source>Instant</source>
        <translation>Сразу</translation>
    </message>
    <message>
        <source>2 epochs/s</source>
        <translation>2 эпохи/с</translation>
    </message>
    <message>
        <source>10 epochs/s</source>
        <translation>10 эпох/с</translation>
    </message>
    <message>
        <source>100 epochs/s</source>
        <translation>100 эпох/с</translation>
    </message>
    <message>
        <source>Race from the same weights</source>
        <translation>Гонка с одних и тех же весов</translation>
    </message>
    <message>
        <source>By time</source>
        <translation>По времени</translation>
    </message>
    <message>
        <source>By evaluations</source>
        <translation>По числу вычислений</translation>
    </message>
    <message>
        <source>Start the race</source>
        <translation>Начать гонку</translation>
    </message>
    <message>
        <source>Choose two methods or more.</source>
        <translation>Выберите хотя бы два метода.</translation>
    </message>
    <message>
        <source>Auto</source>
        <translation>Авто</translation>
    </message>
    <message>
        <source>Spreadsheet that calculates…</source>
        <translation>Электронная таблица с формулами…</translation>
    </message>
    <message>
        <source>C header for a microcontroller…</source>
        <translation>Заголовок C для микроконтроллера…</translation>
    </message>
    <message>
        <source>Networks (*.json)</source>
        <translation>Сети (*.json)</translation>
    </message>
    <message>
        <source>Measured on the training rows, just as it will be marked.</source>
        <translation>Измерено на обучающих строках, как и при проверке.</translation>
    </message>
    <message>
        <source>Mark by the goal and task of the open file? Answer No to choose the exercise&apos;s file.</source>
        <translation>Проверять по цели и задаче открытого файла? Ответьте «Нет», чтобы выбрать файл задания.</translation>
    </message>
    <message>
        <source>A steadier score: train this drawing afresh {count} times, and test it each time on another part of the rows. Your weights stay as they are.</source>
        <translation>Более надёжная оценка: сеть обучается с нуля {count} раз и каждый раз проверяется на другой части строк. Ваши веса не меняются.</translation>
    </message>
    <message>
        <source>Cross-validate</source>
        <translation>Кросс-валидация</translation>
    </message>
    <message>
        <source>{count} fresh trainings: {whole} right answers (from {low} to {high}). Linear: {linear}.</source>
        <translation>Обучений с нуля: {count}. Верных ответов {whole} (от {low} до {high}). Линейная: {linear}.</translation>
    </message>
    <message>
        <source>{count} fresh trainings: typical miss {whole} (from {low} to {high}). Linear: {linear}.</source>
        <translation>Обучений с нуля: {count}. Типичный промах {whole} (от {low} до {high}). Линейная: {linear}.</translation>
    </message>
    <message>
        <source>Each input&apos;s share in how much the answer changes.</source>
        <translation>Доля каждого входа в изменениях ответа.</translation>
    </message>
    <message>
        <source>An input is shuffled among the rows. The more the answers move, the more it matters.</source>
        <translation>Значения входа перемешиваются между строками. Чем сильнее меняются ответы, тем он важнее.</translation>
    </message>
    <message>
        <source>This appears when training pauses or ends.</source>
        <translation>Появится после паузы или конца обучения.</translation>
    </message>
    <message>
        <source>Working it out…</source>
        <translation>Вычисляется…</translation>
    </message>
    <message>
        <source>row</source>
        <translation>строка</translation>
    </message>
    <message>
        <source>chance given to the true class, %</source>
        <translation>вероятность верного класса, %</translation>
    </message>
    <message>
        <source>predicted {name}</source>
        <translation>прогноз {name}</translation>
    </message>
    <message>
        <source>miss: actual − predicted</source>
        <translation>промах: истина − прогноз</translation>
    </message>
    <message>
        <source>Try it</source>
        <translation>Взять</translation>
    </message>
    <message>
        <source>Put this row into What if</source>
        <translation>Подставить эту строку в «Что если»</translation>
    </message>
    <message>
        <source>{count:,} of {rows:,} rows, the worst among them.</source>
        <translation>Строк: {count} из {rows}, включая худшие.</translation>
    </message>
    <message>
        <source>Click a dot to see its row.</source>
        <translation>Щёлкните точку, чтобы узнать строку.</translation>
    </message>
    <message>
        <source>Row {row:,}, a training row</source>
        <translation>Строка {row}, обучающая</translation>
    </message>
    <message>
        <source>Row {row:,}, a test row</source>
        <translation>Строка {row}, тестовая</translation>
    </message>
    <message>
        <source>actual {actual}, predicted {predicted}</source>
        <translation>истина {actual}, прогноз {predicted}</translation>
    </message>
    <message>
        <source>Recall: the share of the rows of class “{name}” that it recognises.</source>
        <translation>Полнота: какую долю строк класса «{name}» сеть узнаёт.</translation>
    </message>
    <message>
        <source>Right answers</source>
        <translation>Верных ответов</translation>
    </message>
    <message>
        <source>Accuracy: the share of rows given their true class.</source>
        <translation>Точность: доля строк, которым назван верный класс.</translation>
    </message>
    <message>
        <source>Typical miss (RMSE)</source>
        <translation>Типичный промах (RMSE)</translation>
    </message>
    <message>
        <source>The root of the mean squared miss, in the units of “{name}”.</source>
        <translation>Корень из среднего квадрата промаха, в единицах «{name}».</translation>
    </message>
    <message>
        <source>Largest miss</source>
        <translation>Худший промах</translation>
    </message>
    <message>
        <source>On the worst row, in the units of “{name}”.</source>
        <translation>На худшей строке, в единицах «{name}».</translation>
    </message>
    <message>
        <source>Explained (R²)</source>
        <translation>Объяснено (R²)</translation>
    </message>
    <message>
        <source>1 is a perfect fit, and 0 is no better than always answering with the mean.</source>
        <translation>1 — точное совпадение, 0 — не лучше, чем всегда отвечать средним.</translation>
    </message>
    <message>
        <source>A linear model, fitted to the same training rows. A network should beat it.</source>
        <translation>Линейная модель на тех же обучающих строках. Сеть должна её превзойти.</translation>
    </message>
    <message>
        <source>training
rows</source>
        <translation>обуч.
строки</translation>
    </message>
    <message>
        <source>The network, on the rows that it learnt from.</source>
        <translation>Сеть на строках, по которым она училась.</translation>
    </message>
    <message>
        <source>test
rows</source>
        <translation>тест.
строки</translation>
    </message>
    <message>
        <source>linear
on test</source>
        <translation>линейная
на тесте</translation>
    </message>
    <message>
        <source>linear
model</source>
        <translation>линейная
модель</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>Строк</translation>
    </message>
    <message>
        <source>Which answer to show</source>
        <translation>Какой ответ показывать</translation>
    </message>
    <message>
        <source>Find an input</source>
        <translation>Найти вход</translation>
    </message>
    <message>
        <source>Back to a typical row</source>
        <translation>Вернуться к типичной строке</translation>
    </message>
    <message>
        <source>No answer for this case</source>
        <translation>Для этого случая ответа нет</translation>
    </message>
    <message>
        <source>Row {row:,}: actually {value}</source>
        <translation>Строка {row}: на деле {value}</translation>
    </message>
    <message>
        <source>Drag a dot, or type a value</source>
        <translation>Тяните точку или введите число</translation>
    </message>
    <message>
        <source>Outside the training range: {names}.</source>
        <translation>Вне диапазона обучения: {names}.</translation>
    </message>
    <message>
        <source>The answer there is a guess.</source>
        <translation>Там ответ — лишь догадка.</translation>
    </message>
    <message>
        <source>The true value is between {low} and {high} in {level:.0%} of cases.</source>
        <translation>Истинное значение лежит между {low} и {high} в {level:.0%} случаев.</translation>
    </message>
    <message>
        <source>The prediction interval. It comes from the misses on rows that training never saw.</source>
        <translation>Интервал прогноза. Он получен из промахов на строках, которых не было в обучении.</translation>
    </message>
    <message>
        <source>The neurons see scaled numbers.</source>
        <translation>Нейроны видят масштабированные числа.</translation>
    </message>
    <message>
        <source>Design a network</source>
        <translation>Спроектировать сеть</translation>
    </message>
    <message>
        <source>Shrink</source>
        <translation>Сократить</translation>
    </message>
    <message>
        <source>Columns and test rows…</source>
        <translation>Столбцы и тестовые строки…</translation>
    </message>
    <message>
        <source>The neurons see the numbers as they are.</source>
        <translation>Нейроны видят числа как есть.</translation>
    </message>
    <message>
        <source>The largest miss on a table&apos;s training rows, or on a formula&apos;s domain.</source>
        <translation>Наибольший промах на обучающих строках таблицы или на области определения формулы.</translation>
    </message>
    <message>
        <source>There is no task yet. Drop a table on the window, or choose one under Draw.</source>
        <translation>Задачи пока нет. Перетащите таблицу в окно или выберите задачу на вкладке «Конструктор».</translation>
    </message>
    <message>
        <source>There is no task yet. Choose one under Draw, or score on a family.</source>
        <translation>Задачи пока нет. Выберите её на вкладке «Конструктор» или сравнивайте на семействе.</translation>
    </message>
    <message>
        <source>miss (right axis)</source>
        <translation>промах (правая ось)</translation>
    </message>
    <message>
        <source>The perceptron rule</source>
        <translation>Правило перцептрона</translation>
    </message>
    <message>
        <source>Type the inputs:</source>
        <translation>Введите входы:</translation>
    </message>
    <message>
        <source>and the target:</source>
        <translation>и цель:</translation>
    </message>
    <message>
        <source>The letters for a weight, a weighted sum and a neuron&apos;s value</source>
        <translation>Обозначения веса, взвешенной суммы и значения нейрона</translation>
    </message>
    <message>
        <source>Textbook: w, net, out</source>
        <translation>Учебник: w, net, out</translation>
    </message>
    <message>
        <source>Thesis: c, z, N</source>
        <translation>Диплом: c, z, N</translation>
    </message>
    <message>
        <source>typed</source>
        <translation>свой</translation>
    </message>
    <message>
        <source>Pin this run</source>
        <translation>Закрепить запуск</translation>
    </message>
    <message>
        <source>rate</source>
        <translation>шаг</translation>
    </message>
    <message>
        <source>Start from a point of the surface</source>
        <translation>Старт из точки рельефа</translation>
    </message>
    <message>
        <source>Go back to the start of the run</source>
        <translation>Возврат к началу запуска</translation>
    </message>
    <message>
        <source>Pinned. Change something and train again.</source>
        <translation>Запуск закреплён. Измените что-нибудь и обучите снова.</translation>
    </message>
    <message>
        <source>Pinned, and back at its start. Change something and train again.</source>
        <translation>Запуск закреплён, веса снова начальные. Измените что-нибудь и обучите снова.</translation>
    </message>
    <message>
        <source>mean squared miss</source>
        <translation>средний квадрат</translation>
    </message>
    <message>
        <source>half the squared misses</source>
        <translation>полусумма квадратов</translation>
    </message>
    <message>
        <source>Misses</source>
        <translation>Промахи</translation>
    </message>
    <message>
        <source>Web page to share…</source>
        <translation>Веб-страница, чтобы поделиться…</translation>
    </message>
    <message>
        <source>Training as an animated GIF…</source>
        <translation>Обучение как анимация GIF…</translation>
    </message>
    <message>
        <source>Replaying the training…</source>
        <translation>Обучение воспроизводится…</translation>
    </message>
    <message>
        <source>This network is too large to replay.</source>
        <translation>Эта сеть слишком велика, чтобы воспроизвести её обучение.</translation>
    </message>
    <message>
        <source>There is no training to replay. Train the network on its task first.</source>
        <translation>Воспроизводить нечего. Сначала обучите сеть на её задаче.</translation>
    </message>
    <message>
        <source>Back to the exercise&apos;s task</source>
        <translation>Вернуть исходную задачу</translation>
    </message>
    <message>
        <source>The goal is met</source>
        <translation>Цель достигнута</translation>
    </message>
    <message>
        <source>The goal is not met yet</source>
        <translation>Цель пока не достигнута</translation>
    </message>
    <message>
        <source>You changed the task, seed, test share or loss. The goal keeps its own.</source>
        <translation>Вы изменили задачу, зерно, долю теста или функцию потерь. Цель оценивается по исходным.</translation>
    </message>
    <message>
        <source>Choose the exercise</source>
        <translation>Выберите задание</translation>
    </message>
    <message>
        <source>Choose the folder of hand-ins</source>
        <translation>Выберите папку с работами</translation>
    </message>
    <message>
        <source>Marks</source>
        <translation>Оценки</translation>
    </message>
    <message>
        <source>Save as CSV…</source>
        <translation>Сохранить в CSV…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Закрыть</translation>
    </message>
    <message>
        <source>Marking {done} of {count}…</source>
        <translation>Проверено {done} из {count}…</translation>
    </message>
    <message>
        <source>{passed} of {count} meet the goal</source>
        <translation>Цель достигнута в {passed} из {count}</translation>
    </message>
    <message>
        <source>Accuracy</source>
        <translation>Точность</translation>
    </message>
    <message>
        <source>File</source>
        <translation>Файл</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>Итог</translation>
    </message>
    <message>
        <source>Remarks</source>
        <translation>Замечания</translation>
    </message>
    <message>
        <source>Identical weights come from copying, but also from training one drawing with one seed.</source>
        <translation>Веса совпадают при списывании, но также и при обучении одинаковых сетей с одним зерном.</translation>
    </message>
    <message>
        <source>Double-click a row to open a copy of that file.</source>
        <translation>Двойной щелчок по строке открывает копию файла.</translation>
    </message>
    <message>
        <source>Save the marks</source>
        <translation>Сохранить оценки</translation>
    </message>
    <message>
        <source>The marks are in {name}.</source>
        <translation>Оценки сохранены в {name}.</translation>
    </message>
    <message>
        <source>✓ passed</source>
        <translation>✓ зачёт</translation>
    </message>
    <message>
        <source>✗ failed</source>
        <translation>✗ незачёт</translation>
    </message>
    <message>
        <source>H&amp;omework</source>
        <translation>&amp;Задания</translation>
    </message>
    <message>
        <source>Make an exercise…</source>
        <translation>Создать задание…</translation>
    </message>
    <message>
        <source>Mark hand-ins…</source>
        <translation>Проверить работы…</translation>
    </message>
    <message>
        <source>Make an exercise</source>
        <translation>Создать задание</translation>
    </message>
    <message>
        <source>Training error, at most</source>
        <translation>Ошибка обучения, не больше</translation>
    </message>
    <message>
        <source>Accuracy in %, at least</source>
        <translation>Точность в %, не ниже</translation>
    </message>
    <message>
        <source>Synapses, at most</source>
        <translation>Синапсов, не больше</translation>
    </message>
    <message>
        <source>Hidden neurons, at most</source>
        <translation>Скрытых нейронов, не больше</translation>
    </message>
    <message>
        <source>The inputs and outputs alone</source>
        <translation>Только входы и выходы</translation>
    </message>
    <message>
        <source>This drawing, untrained</source>
        <translation>Эту сеть без весов</translation>
    </message>
    <message>
        <source>This drawing and its weights</source>
        <translation>Эту сеть с весами</translation>
    </message>
    <message>
        <source>Students start with</source>
        <translation>Студенты получат</translation>
    </message>
    <message>
        <source>Save a copy for students…</source>
        <translation>Сохранить копию для студентов…</translation>
    </message>
    <message>
        <source>Remove the goal</source>
        <translation>Убрать цель</translation>
    </message>
    <message>
        <source>What must a student&apos;s network achieve?</source>
        <translation>Чего должна достичь сеть студента?</translation>
    </message>
    <message>
        <source>The copy holds the task, its table and your notes, so it is all that students need.</source>
        <translation>В копии есть задача, её таблица и ваши заметки: больше студентам ничего не нужно.</translation>
    </message>
    <message>
        <source>yours: {figure}</source>
        <translation>у вас: {figure}</translation>
    </message>
    <message>
        <source>A bound cannot be negative, nor an accuracy above 100%.</source>
        <translation>Ограничение не может быть отрицательным, а точность — выше 100%.</translation>
    </message>
    <message>
        <source>Save a copy for students</source>
        <translation>Сохранить копию для студентов</translation>
    </message>
    <message>
        <source>Give {name} to your students. Homework &gt; Mark hand-ins marks what comes back.</source>
        <translation>Раздайте {name} студентам. Сданные работы проверит команда «Задания &gt; Проверить работы».</translation>
    </message>
    <message>
        <source>Each neuron&apos;s value for this case: blue +, orange −.</source>
        <translation>Значения нейронов: синий +, оранжевый −.</translation>
    </message>
    <message>
        <source>One curve, nine wirings</source>
        <translation>Одна кривая, девять схем</translation>
    </message>
    <message>
        <source>Extra inputs</source>
        <translation>Дополнительные входы</translation>
    </message>
    <message>
        <source>Give the network this as an input, or take it away</source>
        <translation>Добавить сети такой вход или убрать его</translation>
    </message>
    <message>
        <source>Digits</source>
        <translation>Цифры</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>Стереть</translation>
    </message>
    <message>
        <source>its name</source>
        <translation>имя</translation>
    </message>
    <message>
        <source>Add to the task</source>
        <translation>Добавить в задачу</translation>
    </message>
    <message>
        <source>Teach the network this drawing, as a digit or as a class of your own.</source>
        <translation>Научить сеть этому рисунку: как цифре или как вашему собственному классу.</translation>
    </message>
    <message>
        <source>what the network sees</source>
        <translation>так видит сеть</translation>
    </message>
    <message>
        <source>Draw a digit here</source>
        <translation>Нарисуйте здесь цифру</translation>
    </message>
    <message>
        <source>not trained yet</source>
        <translation>ещё не обучена</translation>
    </message>
    <message>
        <source>Add a drawing</source>
        <translation>Добавить рисунок</translation>
    </message>
    <message>
        <source>{rows:,} pictures of 8×8 pixels, in {classes} classes. Each pixel is one input.</source>
        <translation>Картинок 8×8 пикселей: {rows}, классов: {classes}. Каждый пиксель — один вход.</translation>
    </message>
    <message>
        <source>Your drawings of {name}: {count}</source>
        <translation>Ваших рисунков «{name}»: {count}</translation>
    </message>
    <message>
        <source>Remove these drawings</source>
        <translation>Удалить эти рисунки</translation>
    </message>
    <message>
        <source>Each neuron&apos;s weights: blue is +, orange is −.</source>
        <translation>Веса каждого нейрона: синий +, оранжевый −.</translation>
    </message>
    <message>
        <source>The codes appear once a hidden layer joins the inputs to the outputs.</source>
        <translation>Коды появятся, когда скрытый слой соединит входы с выходами.</translation>
    </message>
    <message>
        <source>A row for each pattern. The deeper the blue, the nearer to 1.</source>
        <translation>По строке на образ. Чем гуще синий, тем ближе к 1.</translation>
    </message>
    <message>
        <source>input</source>
        <translation>вход</translation>
    </message>
    <message>
        <source>hidden code</source>
        <translation>скрытый код</translation>
    </message>
    <message>
        <source>output</source>
        <translation>выход</translation>
    </message>
    <message>
        <source>blew up</source>
        <translation>разошёлся</translation>
    </message>
    <message>
        <source>Pad</source>
        <translation>Планшет</translation>
    </message>
    <message>
        <source>Codes</source>
        <translation>Коды</translation>
    </message>
    <message>
        <source>Importance</source>
        <translation>Важность</translation>
    </message>
    <message>
        <source>the weights into layer</source>
        <translation>веса, ведущие в слой</translation>
    </message>
    <message>
        <source>size of the gradient</source>
        <translation>величина градиента</translation>
    </message>
    <message>
        <source>now</source>
        <translation>сейчас</translation>
    </message>
    <message>
        <source>{run}, at its start</source>
        <translation>{run}, в начале</translation>
    </message>
    <message>
        <source>Forget the earlier and the pinned runs</source>
        <translation>Забыть прежние и закреплённые запуски</translation>
    </message>
    <message>
        <source>Pin this run, to compare the next with it</source>
        <translation>Закрепить запуск, чтобы сравнить с ним следующий</translation>
    </message>
    <message>
        <source>Scores</source>
        <translation>Оценки</translation>
    </message>
    <message>
        <source>Surface</source>
        <translation>Рельеф</translation>
    </message>
    <message>
        <source>Gradients</source>
        <translation>Градиенты</translation>
    </message>
    <message>
        <source>error {error}</source>
        <translation>ошибка {error}</translation>
    </message>
    <message>
        <source>The error here is about {error}. Click to train from here.</source>
        <translation>Ошибка здесь около {error}. Щёлкните, чтобы обучать отсюда.</translation>
    </message>
    <message>
        <source>Across</source>
        <translation>По горизонтали</translation>
    </message>
    <message>
        <source>Up</source>
        <translation>По вертикали</translation>
    </message>
    <message>
        <source>{axis}. You can also select two synapses or neurons.</source>
        <translation>{axis}. Можно также выделить два синапса или нейрона.</translation>
    </message>
    <message>
        <source>The plane of the run</source>
        <translation>Плоскость запуска</translation>
    </message>
    <message>
        <source>the weights&apos; main direction</source>
        <translation>главное направление весов</translation>
    </message>
    <message>
        <source>their second direction</source>
        <translation>второе направление</translation>
    </message>
    <message>
        <source>weight {source} → {target}</source>
        <translation>вес {source} → {target}</translation>
    </message>
    <message>
        <source>bias of {neuron}</source>
        <translation>смещение {neuron}</translation>
    </message>
    <message>
        <source>Open in the editor</source>
        <translation>Открыть в редакторе</translation>
    </message>
    <message>
        <source>Recommended: {name}</source>
        <translation>Рекомендуется: {name}</translation>
    </message>
    <message>
        <source>The best so far: {name}</source>
        <translation>Пока лучшая: {name}</translation>
    </message>
    <message>
        <source>Parameters: {size:,}. The recommended network, {name}, has {other:,}.</source>
        <translation>Параметров: {size}. У рекомендуемой сети, {name}, их {other}.</translation>
    </message>
    <message>
        <source>Typical miss</source>
        <translation>Типичный промах</translation>
    </message>
    <message>
        <source>on training rows</source>
        <translation>на обучающих строках</translation>
    </message>
    <message>
        <source>Measured on the training rows. New rows may be missed by more.</source>
        <translation>Измерено на обучающих строках. На новых промах может быть больше.</translation>
    </message>
    <message>
        <source>How wrong or unsure its answers are expected to be on new rows. Lower is better.</source>
        <translation>Насколько неверны или неуверенны будут её ответы на новых строках. Чем меньше, тем лучше.</translation>
    </message>
    <message>
        <source>How far its answers are expected to be from the truth: the root of the mean squared error.</source>
        <translation>Насколько её ответы, как ожидается, отличаются от истины: корень из среднего квадрата ошибки.</translation>
    </message>
    <message>
        <source>{share:.1%} right</source>
        <translation>{share:.1%} верно</translation>
    </message>
    <message>
        <source>Grows and prunes neurons and synapses until the network is small and accurate.</source>
        <translation>Наращивает и отсекает нейроны и синапсы, пока сеть не станет маленькой и точной.</translation>
    </message>
    <message>
        <source>Try every architecture</source>
        <translation>Перебрать все архитектуры</translation>
    </message>
    <message>
        <source>Trains and ranks them all. For a few hidden neurons.</source>
        <translation>Обучает все и составляет рейтинг. Годится, когда скрытых нейронов мало.</translation>
    </message>
    <message>
        <source>How to search</source>
        <translation>Как искать</translation>
    </message>
    <message>
        <source>More time may find a better network.</source>
        <translation>За большее время может найтись сеть получше.</translation>
    </message>
    <message>
        <source>Most parameters</source>
        <translation>Параметров до</translation>
    </message>
    <message>
        <source>Find the best network with no more weights and biases.</source>
        <translation>Найти лучшую сеть, у которой весов и смещений не больше этого.</translation>
    </message>
    <message>
        <source>Find the smallest network that never misses by more than this.</source>
        <translation>Найти наименьшую сеть, которая нигде не промахивается сильнее.</translation>
    </message>
    <message>
        <source>Task: {task}</source>
        <translation>Задача: {task}</translation>
    </message>
    <message>
        <source>expected ± standard error</source>
        <translation>ожидаемое ± станд. ошибка</translation>
    </message>
    <message>
        <source>expected</source>
        <translation>ожидаемое</translation>
    </message>
    <message>
        <source>on test</source>
        <translation>на тесте</translation>
    </message>
    <message>
        <source>recommended</source>
        <translation>рекомендуемая</translation>
    </message>
    <message>
        <source>The networks found</source>
        <translation>Найденные сети</translation>
    </message>
    <message>
        <source>How many inputs, neurons in each hidden layer, and outputs.</source>
        <translation>Число входов, нейронов в каждом скрытом слое и выходов.</translation>
    </message>
    <message>
        <source>How many weights and biases it has.</source>
        <translation>Сколько у неё весов и смещений.</translation>
    </message>
    <message>
        <source>On test</source>
        <translation>На тесте</translation>
    </message>
    <message>
        <source>On the test data, which had no part in the choice.</source>
        <translation>На тестовых данных, которые не участвовали в выборе.</translation>
    </message>
    <message>
        <source>At worst</source>
        <translation>Худший</translation>
    </message>
    <message>
        <source>About {time}</source>
        <translation>Около {time}</translation>
    </message>
    <message>
        <source>Open a table…</source>
        <translation>Открыть таблицу…</translation>
    </message>
    <message>
        <source>Studying the task…</source>
        <translation>Изучение задачи…</translation>
    </message>
    <message>
        <source>The first networks will appear here in a moment.</source>
        <translation>Скоро здесь появятся первые сети.</translation>
    </message>
    <message>
        <source>Which is the smallest accurate network?</source>
        <translation>Какая из точных сетей самая маленькая?</translation>
    </message>
    <message>
        <source>Press Search to design one for the current task, or first drop a table of your own here.</source>
        <translation>Нажмите «Поиск», чтобы спроектировать её для текущей задачи, или сначала перетащите сюда свою таблицу.</translation>
    </message>
    <message>
        <source>Save the results of the search?</source>
        <translation>Сохранить результаты поиска?</translation>
    </message>
    <message>
        <source>resumed from saved progress</source>
        <translation>продолжено с сохранённого места</translation>
    </message>
    <message>
        <source>networks tried: {count:,}</source>
        <translation>испробовано сетей: {count}</translation>
    </message>
    <message>
        <source>architectures: {count:,}</source>
        <translation>архитектур: {count}</translation>
    </message>
    <message>
        <source>Done in {time}</source>
        <translation>Готово за {time}</translation>
    </message>
    <message>
        <source>These results are for an earlier task ({task}), not for the one that is open now.</source>
        <translation>Это результаты для прежней задачи ({task}), а не для открытой сейчас.</translation>
    </message>
    <message>
        <source>Stop and keep the best so far</source>
        <translation>Остановить и взять лучшую</translation>
    </message>
    <message>
        <source>Removing what does not matter</source>
        <translation>Удаление лишнего</translation>
    </message>
    <message>
        <source>Stopped before anything could go. The network is as it was.</source>
        <translation>Остановлено раньше, чем удалось что-то убрать. Сеть не изменилась.</translation>
    </message>
    <message>
        <source>Hidden neurons: {neurons:,} → {neurons_left:,}. Synapses: {synapses:,} → {synapses_left:,}.</source>
        <translation>Скрытых нейронов: {neurons} → {neurons_left}. Синапсов: {synapses} → {synapses_left}.</translation>
    </message>
    <message>
        <source>More options</source>
        <translation>Дополнительно</translation>
    </message>
    <message>
        <source>date</source>
        <translation>дата</translation>
    </message>
    <message>
        <source>time</source>
        <translation>время</translation>
    </message>
    <message>
        <source>Test rows, marked “test”: {count:,}.</source>
        <translation>Тестовых строк (помечены «тест»): {count}.</translation>
    </message>
    <message>
        <source>{row} test</source>
        <translation>{row} тест</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>Автоматически</translation>
    </message>
    <message>
        <source>Cyrillic (Windows)</source>
        <translation>Кириллица (Windows)</translation>
    </message>
    <message>
        <source>Cyrillic (DOS)</source>
        <translation>Кириллица (DOS)</translation>
    </message>
    <message>
        <source>Cyrillic (KOI8-R)</source>
        <translation>Кириллица (KOI8-R)</translation>
    </message>
    <message>
        <source>Western (Windows)</source>
        <translation>Западная (Windows)</translation>
    </message>
    <message>
        <source>Central European (Windows)</source>
        <translation>Центральноевропейская (Windows)</translation>
    </message>
    <message>
        <source>Chinese</source>
        <translation>Китайская</translation>
    </message>
    <message>
        <source>Japanese</source>
        <translation>Японская</translation>
    </message>
    <message>
        <source>Random rows</source>
        <translation>Случайные строки</translation>
    </message>
    <message>
        <source>The last rows</source>
        <translation>Последние строки</translation>
    </message>
    <message>
        <source>Automatic takes the last rows if dates or times order the table.</source>
        <translation>Если таблица упорядочена по дате или времени, автоматически берутся последние строки.</translation>
    </message>
    <message>
        <source>Rows with one value in this column are all trained on, or all tested on.</source>
        <translation>Строки с одним значением в этом столбце идут либо все в обучение, либо все в тест.</translation>
    </message>
    <message>
        <source>Values that mean “not measured”, such as -999; -1. Type none if there are none.</source>
        <translation>Значения со смыслом «не измерено», например -999; -1. Если таких нет, введите none.</translation>
    </message>
    <message>
        <source>Scale the numbers</source>
        <translation>Масштабировать числа</translation>
    </message>
    <message>
        <source>Neurons learn best from values around 0. Answers stay in your units.</source>
        <translation>Нейроны лучше учатся на значениях около 0. Ответы остаются в ваших единицах.</translation>
    </message>
    <message>
        <source>Encoding</source>
        <translation>Кодировка</translation>
    </message>
    <message>
        <source>Codes for gaps</source>
        <translation>Коды пропусков</translation>
    </message>
    <message>
        <source>Test on</source>
        <translation>Для теста</translation>
    </message>
    <message>
        <source>Keep together by</source>
        <translation>Группы по столбцу</translation>
    </message>
    <message>
        <source>No column</source>
        <translation>Без групп</translation>
    </message>
    <message>
        <source>The whole model, with its scaling and every digit</source>
        <translation>Вся модель, с масштабированием и всеми знаками</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>Что если</translation>
    </message>
    <message>
        <source>Choose a task first: a formula, points or a table.</source>
        <translation>Сначала выберите задачу: формулу, точки или таблицу.</translation>
    </message>
    <message>
        <source>{method} reached the lowest error, and its weights are kept.</source>
        <translation>Наименьшую ошибку дал метод «{method}»; оставлены его веса.</translation>
    </message>
    <message>
        <source>Training waits. {reason}</source>
        <translation>Обучение ждёт. {reason}</translation>
    </message>
    <message>
        <source>Cannot train yet. {reason}</source>
        <translation>Обучать пока нельзя. {reason}</translation>
    </message>
    <message>
        <source>all</source>
        <translation>все</translation>
    </message>
    <message>
        <source>The length of a step against the gradient. Above 0.</source>
        <translation>Длина шага против градиента. Больше 0.</translation>
    </message>
    <message>
        <source>Batch</source>
        <translation>Пакет</translation>
    </message>
    <message>
        <source>Samples for each step: 1 or more, or “all”.</source>
        <translation>Примеров на один шаг: 1 и больше или «все».</translation>
    </message>
    <message>
        <source>Weight decay λ</source>
        <translation>Затухание весов λ</translation>
    </message>
    <message>
        <source>Each step first shrinks every parameter by α·λ of itself. 0 or more.</source>
        <translation>Каждый шаг сначала уменьшает каждый параметр на долю α·λ. Не меньше 0.</translation>
    </message>
    <message>
        <source>Temperature T₀</source>
        <translation>Температура T₀</translation>
    </message>
    <message>
        <source>The first temperature. Above 0.</source>
        <translation>Начальная температура. Больше 0.</translation>
    </message>
    <message>
        <source>Weights&apos; segment l</source>
        <translation>Отрезок весов l</translation>
    </message>
    <message>
        <source>A move stays within ±l/2. Above 0.</source>
        <translation>Ход не выходит за ±l/2. Больше 0.</translation>
    </message>
    <message>
        <source>Biases&apos; segment l</source>
        <translation>Отрезок смещений l</translation>
    </message>
    <message>
        <source>Refusals S</source>
        <translation>Отказов S</translation>
    </message>
    <message>
        <source>Stop after this many refused moves in a row. 1 or more.</source>
        <translation>Остановиться после стольких отказов подряд. Не меньше 1.</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>Эпох</translation>
    </message>
    <message>
        <source>The most epochs, up to 10¹². For annealing, moves.</source>
        <translation>Наибольшее число эпох, до 10¹². Для отжига — ходов.</translation>
    </message>
    <message>
        <source>The time limit. Above 0.</source>
        <translation>Предел времени. Больше 0.</translation>
    </message>
    <message>
        <source>Tolerance ε</source>
        <translation>Допуск ε</translation>
    </message>
    <message>
        <source>Stop below this training error. 0 turns every early stop off.</source>
        <translation>Остановиться, когда ошибка на обучении станет меньше. 0 отключает все ранние остановки.</translation>
    </message>
    <message>
        <source>Starts</source>
        <translation>Стартов</translation>
    </message>
    <message>
        <source>Starts trained side by side, from 1 to 100,000. The best is shown.</source>
        <translation>Сколько стартов обучать одновременно, от 1 до 100 000. Показывается лучший.</translation>
    </message>
    <message>
        <source>L1 penalty</source>
        <translation>Штраф L1</translation>
    </message>
    <message>
        <source>Pushes weights to exactly zero. 0 or more.</source>
        <translation>Обращает веса точно в ноль. Не меньше 0.</translation>
    </message>
    <message>
        <source>L2 penalty</source>
        <translation>Штраф L2</translation>
    </message>
    <message>
        <source>Keeps weights small. 0 or more.</source>
        <translation>Не даёт весам расти. Не меньше 0.</translation>
    </message>
    <message>
        <source>Test share</source>
        <translation>Доля теста</translation>
    </message>
    <message>
        <source>The share of the data kept from training: from 0 to below 1.</source>
        <translation>Доля данных, не участвующих в обучении: от 0 до 1, не включая 1.</translation>
    </message>
    <message>
        <source>One seed gives one result. A whole number from 0.</source>
        <translation>Зерно генератора случайных чисел: одно зерно — один результат. Целое число от 0.</translation>
    </message>
    <message>
        <source>Cross-entropy for classes, and the mean square for numbers.</source>
        <translation>Перекрёстная энтропия для классов и средний квадрат для чисел.</translation>
    </message>
    <message>
        <source>The mean of (answer − target)² over all outputs and samples.</source>
        <translation>Среднее (ответ − цель)² по всем выходам и примерам.</translation>
    </message>
    <message>
        <source>½·Σ(answer − target)² over the outputs, as in textbooks, averaged over the samples.</source>
        <translation>½·Σ(ответ − цель)² по выходам, как в учебниках, в среднем по примерам.</translation>
    </message>
    <message>
        <source>For classes, or for sigmoid outputs with targets from 0 to 1.</source>
        <translation>Для классов или для выходов с сигмоидой и целями от 0 до 1.</translation>
    </message>
    <message>
        <source>Random, with a spread that suits each neuron&apos;s activation and number of inputs.</source>
        <translation>Случайные, с разбросом под активацию и число входов каждого нейрона.</translation>
    </message>
    <message>
        <source>Uniform within ±√(6 / (inputs + outputs)), with biases of 0. Suits tanh and sigmoid.</source>
        <translation>Равномерно в пределах ±√(6 / (входы + выходы)), смещения равны 0. Подходит для tanh и сигмоиды.</translation>
    </message>
    <message>
        <source>Normal with a spread of √(2 / inputs), with biases of 0. Suits ReLU.</source>
        <translation>Нормальное распределение с разбросом √(2 / входы), смещения равны 0. Подходит для ReLU.</translation>
    </message>
    <message>
        <source>Normal with a spread of 0.01, with biases of 0.</source>
        <translation>Нормальное распределение с разбросом 0,01, смещения равны 0.</translation>
    </message>
    <message>
        <source>All zero. The neurons of a layer then learn the same thing.</source>
        <translation>Все равны нулю. Тогда нейроны одного слоя учатся одному и тому же.</translation>
    </message>
    <message>
        <source>Change the training settings</source>
        <translation>Изменить настройки обучения</translation>
    </message>
    <message>
        <source>The weights that “Reset the weights” gives.</source>
        <translation>Какие веса даёт команда «Сбросить веса».</translation>
    </message>
    <message>
        <source>The error that training lowers and shows.</source>
        <translation>Ошибка, которую обучение уменьшает и показывает.</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>Функция потерь</translation>
    </message>
    <message>
        <source>First weights</source>
        <translation>Начальные веса</translation>
    </message>
    <message>
        <source>Restore the defaults</source>
        <translation>По умолчанию</translation>
    </message>
    <message>
        <source>That is out of range. {advice}</source>
        <translation>Недопустимое значение. {advice}</translation>
    </message>
    <message>
        <source>Preparing Neurodraw for this computer, only this once…</source>
        <translation>Neurodraw настраивается под этот компьютер, только один раз…</translation>
    </message>
    <message>
        <source>epoch {epoch:,}</source>
        <translation>эпоха {epoch}</translation>
    </message>
    <message>
        <source>starting…</source>
        <translation>запуск…</translation>
    </message>
    <message>
        <source>device: {device}</source>
        <translation>устройство: {device}</translation>
    </message>
    <message>
        <source>From −{reach:g} to {reach:g}</source>
        <translation>От −{reach:g} до {reach:g}</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>Закрыть</translation>
    </message>
    <message>
        <source>Compress</source>
        <translation>Сжатие</translation>
    </message>
    <message>
        <source>Draw and train a network for this table, or have a small, accurate one found for you.</source>
        <translation>Нарисуйте и обучите сеть для этой таблицы или поручите программе найти маленькую и точную.</translation>
    </message>
    <message>
        <source>A search or a compression is still running. Stop it and close?</source>
        <translation>Поиск или сжатие ещё идёт. Остановить и закрыть?</translation>
    </message>
    <message>
        <source>When is a network computable?</source>
        <translation>Когда сеть вычислима?</translation>
    </message>
    <message>
        <source>The perceptron learns a straight line</source>
        <translation>Перцептрон находит прямую</translation>
    </message>
    <message>
        <source>Why XOR needs a hidden neuron</source>
        <translation>Зачем XOR нужен скрытый нейрон</translation>
    </message>
    <message>
        <source>Backpropagation by hand</source>
        <translation>Обратное распространение вручную</translation>
    </message>
</context>
</TS>
